#pragma once

#include "ui/plots/plot.h"

namespace oodscope {

/// The ROC curve of each outlier set, with the threshold as a point to drag along the chosen one.
class RocPlot : public Plot {
public:
    explicit RocPlot(SharedState& state);

protected:
    void rebuild() override;
    void drawMarks(QPainter& painter) override;
    void follow(const Gesture& gesture) override;
    void step(QPoint direction, Qt::KeyboardModifiers modifiers) override;
    Qt::CursorShape cursorAt(QPointF /*position*/) const override { return Qt::PointingHandCursor; }
    std::vector<LegendEntry> savedLegend() const override;

private:
    void addCurve(const std::vector<RocPoint>& points, const QPen& pen);

    std::optional<SetId> drawnSet_;
    std::vector<RocPoint> points_; ///< Those of the chosen set that a threshold can reach.
};

} // namespace oodscope
