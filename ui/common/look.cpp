#include "ui/common/look.h"

#include <QApplication>
#include <QStyle>
#include <QWidget>

#include <array>

namespace oodscope {

void setLook(QWidget* widget, Look look) {
    constexpr std::array names{"plain",   "card",    "target", "banner", "rule",    "muted",
                               "caption", "heading", "figure", "title",  "flagged", "accepted",
                               "caution", "quiet",   "link",   "chip",   "primary", "roomy"};
    const QString name = names.at(static_cast<std::size_t>(look));
    if (widget->property("look") == name) {
        return;
    }
    widget->setProperty("look", name);
    // A style sheet does not notice a changed property by itself.
    if (widget->testAttribute(Qt::WA_WState_Polished)) {
        widget->style()->unpolish(widget);
        widget->style()->polish(widget);
    }
}

QFont captionFont() {
    QFont font = QApplication::font();
    font.setPointSizeF(qRound(font.pointSizeF() * 0.9));
    return font;
}

} // namespace oodscope
