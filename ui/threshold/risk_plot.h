#pragma once

#include "pipeline/cut_study.h"
#include "ui/plots/plot.h"

namespace oodscope {

/// The risk–coverage curve, with the threshold as a point to drag along it.
class RiskPlot : public Plot {
public:
    explicit RiskPlot(SharedState& state);

    void display(const CutStudy& study);
    /// Lets go of the study, and so of its snapshot.
    void forget() { study_.reset(); }

protected:
    void rebuild() override;
    void drawMarks(QPainter& painter) override;
    void follow(const Gesture& gesture) override;
    void step(QPoint direction, Qt::KeyboardModifiers modifiers) override;
    Qt::CursorShape cursorAt(QPointF /*position*/) const override { return Qt::PointingHandCursor; }

private:
    std::span<const RiskPoint> points() const;

    std::optional<CutStudy> study_;
};

} // namespace oodscope
