#include "ui/theme/text_scale.h"

#include "ui/theme/theme.h"

#include <QApplication>
#include <QWidget>

namespace oodscope {

void scaleText(QWidget& window, double scale) {
    static const double usualSize = QApplication::font().pointSizeF();
    QFont font = QApplication::font();
    const double ratio = usualSize * scale / font.pointSizeF();
    const auto scaled = [ratio](int width) {
        // Anything narrower is an icon or a rule, and holds no text.
        constexpr int leastWithText = 25;
        return width < leastWithText || width == QWIDGETSIZE_MAX ? width : qRound(width * ratio);
    };
    for (QWidget* widget : window.findChildren<QWidget*>()) {
        if (!widget->isWindow()) {
            const int most = scaled(widget->maximumWidth());
            widget->setMinimumWidth(scaled(widget->minimumWidth()));
            widget->setMaximumWidth(most);
        }
    }
    font.setPointSizeF(usualSize * scale);
    QApplication::setFont(font);
    Theme::instance().choose(Theme::instance().appearance());
}

} // namespace oodscope
