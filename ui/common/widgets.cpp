#include "ui/common/widgets.h"

#include "ui/common/wording.h"

#include <QHelpEvent>
#include <QPainter>
#include <QScrollArea>
#include <QToolTip>

namespace oodscope {
namespace {

template <typename Layout>
Layout* makeBox(std::initializer_list<QWidget*> widgets, int spacing) {
    auto* layout = new Layout;
    layout->setContentsMargins({});
    layout->setSpacing(spacing);
    for (QWidget* widget : widgets) {
        if (widget != nullptr) {
            layout->addWidget(widget);
        } else {
            layout->addStretch(1);
        }
    }
    return layout;
}

} // namespace

QLabel* makeLabel(Look look, const QString& text) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    setLook(label, look);
    return label;
}

QLabel* makeParagraph(Look look, const QString& text) {
    QLabel* label = makeLabel(look, text);
    label->setWordWrap(true);
    // A long path has nowhere to wrap, and must not widen its panel.
    label->setMinimumWidth(1);
    return label;
}

void showText(QLabel* label, const QString& text) {
    label->setText(text);
    label->setVisible(!text.isEmpty());
}

QToolButton* makeButton(Look look, const QString& text, const QString& explanation) {
    auto* button = new QToolButton;
    button->setText(text);
    button->setToolTip(plainToolTip(explanation));
    button->setAccessibleDescription(explanation);
    setLook(button, look);
    return button;
}

QToolButton* makeIconButton(const QString& icon, const QString& explanation) {
    QToolButton* button = makeButton(Look::Quiet, {}, explanation);
    button->setIcon(QIcon(":/icons/" + icon + ".svg"));
    button->setIconSize({12, 12});
    button->setFixedSize(22, 22);
    button->setAccessibleName(explanation);
    return button;
}

QFrame* makeFrame(Look look) {
    auto* frame = new QFrame;
    setLook(frame, look);
    return frame;
}

QWidget* makeScrolling(QLayout* content) {
    QFrame* holder = makeFrame(Look::Plain);
    holder->setLayout(content);
    auto* area = new QScrollArea;
    area->setWidgetResizable(true);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setWidget(holder);
    area->viewport()->setAutoFillBackground(false);
    return area;
}

void introduce(QWidget* widget, const QString& objectName, const QString& name, const QString& explanation) {
    widget->setObjectName(objectName);
    widget->setAccessibleName(name);
    widget->setAccessibleDescription(explanation);
    widget->setToolTip(plainToolTip(explanation));
}

QHBoxLayout* makeRow(std::initializer_list<QWidget*> widgets, int spacing) {
    return makeBox<QHBoxLayout>(widgets, spacing);
}

QVBoxLayout* makeColumn(std::initializer_list<QWidget*> widgets, int spacing) {
    return makeBox<QVBoxLayout>(widgets, spacing);
}

ElidedLabel::ElidedLabel(Look look, Qt::TextElideMode mode) : mode_(mode) {
    setTextFormat(Qt::PlainText);
    setLook(this, look);
}

QSize ElidedLabel::minimumSizeHint() const {
    return QLabel::minimumSizeHint().boundedTo({24, QWIDGETSIZE_MAX});
}

bool ElidedLabel::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip && toolTip().isEmpty() && sizeHint().width() > width()) {
        QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), plainToolTip(text()), this);
        return true;
    }
    return QLabel::event(event);
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
    const bool fits = sizeHint().width() <= width();
    QPainter(this).drawText(contentsRect(), static_cast<int>(alignment()) | Qt::TextSingleLine,
                            fits ? text() : fontMetrics().elidedText(text(), mode_, contentsRect().width()));
}

QPixmap swatch(const QColor& colour, qreal pixelRatio) {
    constexpr int side = 12;
    QPixmap dot(QSize(side, side) * pixelRatio);
    dot.setDevicePixelRatio(pixelRatio);
    dot.fill(Qt::transparent);
    QPainter painter(&dot);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawEllipse(1, 1, side - 2, side - 2);
    painter.end();
    return dot;
}

} // namespace oodscope
