#include "ui/threshold/roc_plot.h"

#include "pipeline/plot_data.h"
#include "ui/common/wording.h"
#include "ui/state/readings.h"
#include "ui/theme/theme.h"

#include <cmath>

namespace oodscope {

RocPlot::RocPlot(SharedState& state)
    : Plot(state, "roc", "ROC curve",
           "What each threshold keeps of the id images and lets through of the outliers. Drag along the "
           "curve, or use the arrow keys, to move the threshold. The ring marks TPR95.") {
    for (QCPAxis* axis : {xAxis, yAxis}) {
        usePercentTicks(axis);
        axis->setRange(-0.02, 1.02);
    }
    xAxis->setLabel("Outliers accepted (FPR)");
    yAxis->setLabel("ID kept (TPR)");
    connect(&state, &SharedState::verdictsChanged, this, [this] {
        if (const SetView* chosen = this->state().outlierSet();
            chosen != nullptr && chosen->id != drawnSet_) {
            invalidate();
        }
    });
}

void RocPlot::rebuild() {
    clearPlottables();
    points_.clear();
    drawnSet_.reset();
    const SetView* chosen = state().outlierSet();
    xAxis->ticker()->setTickCount(width() < 300 ? 2 : 4);
    addCurve({{}, {.outliersAccepted = 1, .idKept = 1}}, QPen(colours().border, 1, Qt::DashLine));
    for (const SetView& set : snapshot().sets) {
        if (set.detection && &set != chosen) {
            addCurve(rocCurve(snapshot(), set), QPen(faded(state().colourOf(set.id), 0.6F), 1.2));
        }
    }
    if (chosen != nullptr) {
        drawnSet_ = chosen->id;
        points_ = rocCurve(snapshot(), *chosen);
        addCurve(points_, QPen(state().colourOf(chosen->id), 2.5));
        std::erase_if(points_, [](const RocPoint& point) { return !std::isfinite(point.threshold); });
    }
}

std::vector<LegendEntry> RocPlot::savedLegend() const {
    std::vector<LegendEntry> entries;
    for (const SetView& set : snapshot().sets) {
        if (set.detection) {
            entries.push_back({shown(set.name), state().colourOf(set.id)});
        }
    }
    return entries;
}

void RocPlot::addCurve(const std::vector<RocPoint>& points, const QPen& pen) {
    auto* curve = new QCPCurve(xAxis, yAxis);
    // A smooth, wide line is slow to draw, so steps of under a pixel or two are left out.
    constexpr double leastStep = 0.006;
    double drawnUpTo = -1;
    for (const RocPoint& point : points) {
        const double along = point.outliersAccepted + point.idKept;
        if (along - drawnUpTo >= leastStep || &point == &points.back()) {
            curve->addData(point.outliersAccepted, point.idKept);
            drawnUpTo = along;
        }
    }
    curve->setPen(pen);
}

void RocPlot::drawMarks(QPainter& painter) {
    const SetView* set = state().outlierSet();
    if (set == nullptr) {
        return;
    }
    const Colours& scheme = colours();
    const double keptAtMarker = verdictsAt(snapshot(), set->detection->thresholdAtTpr95).idKept.value_or(0);
    painter.setPen(QPen(scheme.muted, 1.2));
    painter.setBrush(Qt::NoBrush);
    painter.drawEllipse(pixelOf(1 - set->detection->tnrAtTpr95, keptAtMarker), 8, 8);

    const SetVerdicts* outliers = state().verdictsOf(set->id);
    if (outliers == nullptr || !state().verdicts()->idKept) {
        return;
    }
    const double kept = *state().verdicts()->idKept;
    const QPointF point = pixelOf(1 - flaggedShare(*outliers), kept);
    painter.setPen(QPen(scheme.muted, 1, Qt::DotLine));
    painter.drawPolyline(QPolygonF{{area().left(), point.y()}, point, {point.x(), area().bottom()}});
    painter.setPen(QPen(scheme.surface, 1.5));
    painter.setBrush(scheme.text);
    painter.drawEllipse(point, 5.5, 5.5);
    // The corner under the diagonal is empty for any score worth having.
    drawTag(painter, area().bottomRight() - QPointF(90, 44),
            percentText(kept) + " kept\n" + percentText(flaggedShare(*outliers)) + " rejected", scheme.text,
            faded(scheme.surface, 0.85F));
}

void RocPlot::follow(const Gesture& gesture) {
    if (points_.empty()) {
        return;
    }
    const auto distance = [&](const RocPoint& point) {
        return QLineF(pixelOf(point.outliersAccepted, point.idKept), gesture.end).length();
    };
    state().cutAt(std::ranges::min(points_, {}, distance).threshold);
}

void RocPlot::step(QPoint direction, Qt::KeyboardModifiers /*modifiers*/) {
    if (points_.empty()) {
        return;
    }
    // Thresholds fall along the curve.
    const double threshold = state().threshold().value_or(points_.back().threshold);
    const auto here = std::ranges::lower_bound(points_, threshold, std::greater(), &RocPoint::threshold);
    const std::ptrdiff_t stride = std::max<std::ptrdiff_t>(1, std::ssize(points_) / 200);
    const std::ptrdiff_t next = here - points_.begin() + (direction.x() + direction.y()) * stride;
    state().cutAt(points_[std::clamp<std::ptrdiff_t>(next, 0, std::ssize(points_) - 1)].threshold);
}

} // namespace oodscope
