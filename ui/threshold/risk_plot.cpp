#include "ui/threshold/risk_plot.h"

#include "ui/common/wording.h"
#include "ui/theme/theme.h"

namespace oodscope {

RiskPlot::RiskPlot(SharedState& state)
    : Plot(
          state, "risk", "Risk–coverage curve",
          "How often accepted id images are misclassified, for each share that a threshold accepts; the band "
          "is the 95 % interval. Drag along the curve, or use the arrow keys, to move the threshold.") {
    usePercentTicks(xAxis);
    usePercentTicks(yAxis);
    xAxis->setRange(-0.02, 1.02);
    xAxis->setLabel("Labelled ID images accepted (coverage)");
    yAxis->setLabel("Error (risk)");
}

void RiskPlot::display(const CutStudy& study) {
    if (!study_ || study_->snapshot() != study.snapshot()) {
        study_ = study;
        invalidate();
    }
    redrawMarks();
}

std::span<const RiskPoint> RiskPlot::points() const {
    return study_ ? study_->riskCurve() : std::span<const RiskPoint>();
}

void RiskPlot::rebuild() {
    clearGraphs();
    QCPGraph* low = addGraph();
    QCPGraph* high = addGraph();
    QCPGraph* curve = addGraph();
    // The first few images give wild rates, which would flatten all the rest.
    constexpr double leastCoverageToScaleBy = 0.2;
    double top = 0.01;
    for (const RiskPoint& point : points()) {
        low->addData(point.coverage, point.risk.low);
        high->addData(point.coverage, point.risk.high);
        curve->addData(point.coverage, point.risk.value);
        top = std::max(top, point.coverage >= leastCoverageToScaleBy ? point.risk.high : 0);
    }
    const QColor colour = Theme::instance().setColour(Theme::idSlot);
    low->setPen(Qt::NoPen);
    high->setPen(Qt::NoPen);
    high->setBrush(faded(colour, 0.16F));
    high->setChannelFillGraph(low);
    curve->setPen(QPen(colour, 2));
    yAxis->setRange(-0.03 * top, 1.08 * top);
}

void RiskPlot::drawMarks(QPainter& painter) {
    const Colours& scheme = colours();
    const ThresholdGoal goal = state().setting().goal();
    if (const auto* cap = std::get_if<CapError>(&goal);
        cap != nullptr && yAxis->range().contains(cap->error)) {
        const double y = yAxis->coordToPixel(cap->error);
        painter.setPen(QPen(scheme.flagged, 1, Qt::DashLine));
        painter.drawLine(QLineF(area().left(), y, area().right(), y));
        drawTag(painter, {area().center().x() - 30, y - painter.fontMetrics().height() - 6},
                "cap " + percentText(cap->error), scheme.flagged, faded(scheme.surface, 0.85F));
    }
    const auto cut = state().threshold();
    const AccuracyAtCut accuracy = study_ && cut ? study_->accuracyAt(*cut) : AccuracyAtCut();
    if (const auto right = accuracy.accepted.share()) {
        const QPointF point = pixelOf(accuracy.coverage(), 1 - right->value);
        painter.setPen(QPen(scheme.muted, 1, Qt::DotLine));
        painter.drawPolyline(QPolygonF{{area().left(), point.y()}, point, {point.x(), area().bottom()}});
        painter.setPen(QPen(scheme.surface, 1.5));
        painter.setBrush(scheme.text);
        painter.drawEllipse(point, 5.5, 5.5);
    }
}

void RiskPlot::follow(const Gesture& gesture) {
    const double coverage = xAxis->pixelToCoord(gesture.end.x());
    if (!points().empty()) {
        state().cutAt(std::ranges::min(points(), {}, [&](const RiskPoint& point) {
                          return std::abs(point.coverage - coverage);
                      }).cut);
    }
}

void RiskPlot::step(QPoint direction, Qt::KeyboardModifiers /*modifiers*/) {
    const auto curve = points();
    if (curve.empty()) {
        return;
    }
    // Cuts fall along the curve.
    const auto here = std::ranges::lower_bound(curve, state().threshold().value_or(curve.back().cut),
                                               std::greater(), &RiskPoint::cut);
    const std::ptrdiff_t next = here - curve.begin() + direction.x() + direction.y();
    state().cutAt(curve[std::clamp<std::ptrdiff_t>(next, 0, std::ssize(curve) - 1)].cut);
}

} // namespace oodscope
