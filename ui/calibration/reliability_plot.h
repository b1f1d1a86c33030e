#pragma once

#include "ui/plots/plot.h"

namespace oodscope {

/// Accuracy against confidence for one set, with the number of images over each bin.
class ReliabilityPlot : public Plot {
public:
    explicit ReliabilityPlot(SharedState& state);

    void showSet(SetId set);

protected:
    void rebuild() override;
    void drawData(QPainter& painter) override;
    void drawMarks(QPainter& painter) override;
    void follow(const Gesture& gesture) override;
    void step(QPoint direction, Qt::KeyboardModifiers modifiers) override;
    QString describeAt(QPointF position) const override;
    Qt::CursorShape cursorAt(QPointF /*position*/) const override { return Qt::PointingHandCursor; }

private:
    void drawCount(QPainter& painter, const ReliabilityBin& bin) const;
    int binAt(QPointF position) const;
    std::optional<int> pickedBin() const;
    void pick(int bin);

    SetId set_{};
    std::vector<ReliabilityBin> bins_;
    bool countsUpright_ = false;
};

} // namespace oodscope
