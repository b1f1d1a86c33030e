#pragma once

#include "pipeline/plot_data.h"
#include "ui/state/shared_state.h"

#include <QSlider>

namespace oodscope {

/// Moves the threshold across the range of the scores, and marks where TNR@TPR95 is measured.
class ThresholdSlider : public QSlider {
public:
    explicit ThresholdSlider(SharedState& state);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void refresh();
    int positionOf(double score) const;

    SharedState& state_;
    ScoreRange range_;
};

} // namespace oodscope
