#include "ui/common/figure.h"

#include "ui/common/widgets.h"

namespace oodscope {

Figure::Figure(const QString& objectName, const QString& name, const QString& explanation)
    : value_(makeLabel(Look::Figure)), remark_(makeLabel(Look::Muted)) {
    introduce(this, objectName, name, explanation);
    remark_->setAlignment(Qt::AlignBottom);
    remark_->setContentsMargins(0, 0, 0, 2);
    QVBoxLayout* layout = makeColumn({makeLabel(Look::Caption, name)}, 0);
    layout->addLayout(makeRow({value_, remark_, nullptr}, 8));
    setLayout(layout);
}

void Figure::display(const QString& value, const QString& remark) {
    value_->setText(value);
    showText(remark_, remark);
    setVisible(!value.isEmpty());
    // Growing but never shrinking keeps the row still while the threshold is dragged.
    setMinimumWidth(std::max({minimumWidth(), sizeHint().width(), 6 * fontMetrics().height()}));
}

QString Figure::value() const {
    return value_->text();
}

QString Figure::remark() const {
    return remark_->text();
}

} // namespace oodscope
