#pragma once

#include "ui/boxes/box_state.h"
#include "ui/plots/plot.h"

namespace oodscope {

/// The chosen box's confidence after each decoder layer, and with Cal-DETR's modulation.
class LayerPlot : public Plot {
public:
    explicit LayerPlot(BoxState& boxes);

protected:
    void rebuild() override;
    void drawData(QPainter& painter) override;
    void drawMarks(QPainter& /*painter*/) override {}
    void follow(const Gesture& /*gesture*/) override {}
    void step(QPoint /*direction*/, Qt::KeyboardModifiers /*modifiers*/) override {}
    QString describeAt(QPointF position) const override;
    QString savedCaption() const override;

private:
    BoxState& boxes_;
    std::vector<double> confidences_; ///< For each layer, and then modulated. Empty with no box.
};

} // namespace oodscope
