#include "ui/common/card.h"

#include "ui/common/widgets.h"

#include <QStackedLayout>

namespace oodscope {

Card::Card(const QString& objectName, const QString& title)
    : hint_(makeParagraph(Look::Muted)), titleRow_(makeRow({})), body_(new QStackedLayout) {
    setObjectName(objectName);
    setAccessibleName(title);
    setLook(this, Look::Card);
    if (!title.isEmpty()) {
        titleRow_->addWidget(makeLabel(Look::Heading, title));
    }
    titleRow_->addStrut(22);
    hint_->setAlignment(Qt::AlignCenter);
    hint_->setMargin(16);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 6, 10, 6);
    layout->setSpacing(4);
    layout->addLayout(titleRow_);
    layout->addLayout(body_, 1);
    // Only now, since a stack shows its first widget, which with no parent would flash up as a window.
    body_->addWidget(hint_);
}

void Card::setContent(QWidget* content) {
    body_->addWidget(content);
}

void Card::addUnderTitle(QWidget* widget) {
    static_cast<QVBoxLayout*>(layout())->insertWidget(1, widget);
}

void Card::setHint(const QString& hint) {
    hint_->setText(hint);
    body_->setCurrentIndex(hint.isEmpty() ? 1 : 0);
}

QString Card::hint() const {
    return hint_->text();
}

} // namespace oodscope
