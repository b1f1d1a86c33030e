#include "ui/plots/plot.h"

#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/theme/theme.h"

#include <QToolTip>

namespace oodscope {
namespace {

/// Lets a function paint on one of the plot's layers.
class Sketch : public QCPLayerable {
public:
    Sketch(QCustomPlot* plot, const QString& layerName, std::function<void(QPainter&)> paint)
        : QCPLayerable(plot, layerName), paint_(std::move(paint)) {}

protected:
    void applyDefaultAntialiasingHint(QCPPainter* /*painter*/) const override {}

    void draw(QCPPainter* painter) override {
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setFont(captionFont());
        paint_(*painter);
    }

private:
    std::function<void(QPainter&)> paint_;
};

class PercentTicker : public QCPAxisTicker {
protected:
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/,
                         int /*precision*/) override {
        return QString::number(100 * tick, 'g', 4) + " %";
    }
};

} // namespace

Plot::Plot(SharedState& state, const QString& objectName, const QString& name, const QString& instructions)
    : state_(state) {
    introduce(this, objectName, name, instructions);
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    // QCustomPlot cannot paint on an empty buffer.
    setMinimumSize(1, 1);
    // Cached labels are pixmaps, which blur at fractional scales.
    setPlottingHint(QCP::phCacheLabels, false);
    // Painting at once would show a plot ahead of the figures beside it.
    setPlottingHint(QCP::phImmediateRefresh, false);
    axisRect()->setMinimumMargins({0, 8, 18, 0});
    new Sketch(this, "main", [this](QPainter& painter) { drawData(painter); });
    new Sketch(this, "overlay", [this](QPainter& painter) { drawOverlay(painter); });
    addSaveActions();

    connect(&state, &SharedState::resultsChanged, this, &Plot::invalidate);
    connect(&state, &SharedState::filterChanged, this, &Plot::invalidate);
    connect(&state, &SharedState::verdictsChanged, this, &Plot::redrawMarks);
    connect(&state, &SharedState::selectionChanged, this, &Plot::redrawMarks);
}

void Plot::invalidate() {
    if (isVisible() && !isBeingSaved_) {
        applyTheme();
        rebuild();
        replot();
    }
}

void Plot::redrawMarks() {
    if (isVisible()) {
        layer("overlay")->replot();
    }
}

void Plot::applyTheme() {
    const Colours& scheme = colours();
    setBackground(scheme.surface);
    for (QCPAxis* axis : {xAxis, yAxis}) {
        axis->setBasePen(QPen(scheme.border));
        axis->setTickPen(QPen(scheme.border));
        axis->setTickLength(0, 3);
        axis->setSubTicks(false);
        axis->setTickLabelColor(scheme.muted);
        axis->setTickLabelFont(captionFont());
        axis->setTickLabelPadding(3);
        axis->setLabelColor(scheme.muted);
        axis->setLabelFont(captionFont());
        axis->setLabelPadding(3);
        axis->setPadding(1);
        axis->grid()->setPen(QPen(scheme.hover));
        axis->grid()->setZeroLinePen(Qt::NoPen);
    }
}

void Plot::drawOverlay(QPainter& painter) {
    drawMarks(painter);
    if (focusedByKeyboard_ && !isBeingSaved_) {
        painter.setPen(colours().accent);
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    }
}

QRectF Plot::boxOf(Interval x, Interval y) const {
    const auto within = [](const QCPAxis* axis, double value) {
        return std::clamp(value, axis->range().lower, axis->range().upper);
    };
    return {pixelOf(within(xAxis, x.low), within(yAxis, y.high)),
            pixelOf(within(xAxis, x.high), within(yAxis, y.low))};
}

void Plot::drawPick(QPainter& painter, const QRectF& box) {
    painter.setPen(colours().accent);
    painter.setBrush(faded(colours().accent, 0.14F));
    painter.drawRect(box);
}

QRectF Plot::drawTag(QPainter& painter, QPointF corner, const QString& text, const QColor& ink,
                     const QColor& ground) const {
    QRectF box(corner, painter.fontMetrics().size(0, text) + QSize(10, 4));
    box.moveLeft(std::max(area().left(), std::min(box.left(), width() - box.width())));
    box.moveTop(std::max(0.0, std::min(box.top(), area().bottom() - box.height())));
    painter.setPen(Qt::NoPen);
    painter.setBrush(ground);
    painter.drawRoundedRect(box, 4, 4);
    painter.setPen(ink);
    painter.drawText(box, Qt::AlignCenter, text);
    return box;
}

void Plot::usePercentTicks(QCPAxis* axis) {
    axis->setTicker(QSharedPointer<PercentTicker>::create());
    axis->ticker()->setTickCount(4);
}

bool Plot::event(QEvent* event) {
    switch (event->type()) {
    case QEvent::Show:
    case QEvent::DevicePixelRatioChange:
        setBufferDevicePixelRatio(devicePixelRatio());
        invalidate();
        break;
    case QEvent::Resize:
        // QCustomPlot would draw at once, though a hidden plot has not been rebuilt for its present data.
        setViewport(rect());
        updateLayout();
        saveButton_->move(width() - saveButton_->width(), 0);
        invalidate();
        return true;
    case QEvent::FocusIn:
    case QEvent::FocusOut: {
        const auto* focus = static_cast<QFocusEvent*>(event);
        focusedByKeyboard_ = focus->gotFocus() && (focus->reason() == Qt::TabFocusReason ||
                                                   focus->reason() == Qt::BacktabFocusReason);
        redrawMarks();
        break;
    }
    case QEvent::ToolTip: {
        const auto* help = static_cast<QHelpEvent*>(event);
        const QString text = (describeAt(help->pos()) + "\n\n" + accessibleDescription()).trimmed();
        QToolTip::showText(help->globalPos(), plainToolTip(text), this);
        return true;
    }
    default:
        break;
    }
    return QCustomPlot::event(event);
}

void Plot::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton) {
        gesture_ = Gesture{event->position(), event->position()};
        follow(*gesture_);
    }
}

void Plot::mouseMoveEvent(QMouseEvent* event) {
    if (!gesture_) {
        setCursor(cursorAt(event->position()));
        return;
    }
    gesture_->end = event->position();
    gesture_->isDrag = gesture_->isDrag || (gesture_->end - gesture_->start).manhattanLength() > 3;
    follow(*gesture_);
}

void Plot::mouseReleaseEvent(QMouseEvent* event) {
    if (gesture_ && event->button() == Qt::LeftButton) {
        gesture_->finished = true;
        follow(*std::exchange(gesture_, std::nullopt));
    }
}

void Plot::keyPressEvent(QKeyEvent* event) {
    const auto is = [event](Qt::Key key) { return event->key() == key ? 1 : 0; };
    const QPoint direction(is(Qt::Key_Right) - is(Qt::Key_Left), is(Qt::Key_Up) - is(Qt::Key_Down));
    if (direction.isNull()) {
        QCustomPlot::keyPressEvent(event);
    } else {
        step(direction, event->modifiers());
    }
}

Interval intervalBetween(const QCPAxis& axis, double onePixel, double otherPixel) {
    const double one = axis.pixelToCoord(onePixel);
    const double other = axis.pixelToCoord(otherPixel);
    return {std::min(one, other), std::max(one, other)};
}

} // namespace oodscope
