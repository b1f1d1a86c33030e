#include "ui/status/banner.h"

#include "ui/common/widgets.h"

#include <QAccessible>

namespace oodscope {

Banner::Banner(const QString& objectName, const QString& name) : text_(makeParagraph()) {
    setLook(this, Look::Banner);
    introduce(this, objectName, name, {});
    text_->setObjectName(objectName + "Text");
    text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QToolButton* close = makeIconButton("close", "Dismiss");
    close->setObjectName("dismiss");
    connect(close, &QToolButton::clicked, this, &Banner::dismiss);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 6, 6, 6);
    layout->addWidget(text_, 1);
    layout->addWidget(close, 0, Qt::AlignTop);
    hide();
}

void Banner::add(const QString& message) {
    // The banner must never crowd out the window, so the oldest and the longest go to the tooltip.
    constexpr qsizetype mostShown = 4;
    constexpr qsizetype longestShown = 600;
    messages_.removeAll(message);
    messages_ << message;
    QStringList lines;
    for (const QString& line : messages_.last(std::min(mostShown, messages_.size()))) {
        lines << (line.size() > longestShown ? line.left(longestShown) + "…" : line).simplified();
    }
    if (messages_.size() > mostShown) {
        lines << QString("And %1 before these; point here to read them.").arg(messages_.size() - mostShown);
    }
    text_->setText(lines.join('\n'));
    introduce(this, objectName(), accessibleName(), messages_.join('\n'));
    show();

    QAccessibleAnnouncementEvent announcement(this, message);
    QAccessible::updateAccessibility(&announcement);
}

void Banner::dismiss() {
    messages_.clear();
    hide();
}

} // namespace oodscope
