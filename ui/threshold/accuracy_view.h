#pragma once

#include "ui/threshold/study_view.h"

namespace oodscope {

class Card;
class Figure;
class RiskPlot;

/// What the threshold does for the classifier's accuracy: the risk–coverage curve, and the figures at the
/// cut.
class AccuracyView : public StudyView {
public:
    explicit AccuracyView(SharedState& state);

private:
    void refresh() override;

    Card* curveCard_;
    Card* figuresCard_;
    RiskPlot* plot_;
    Figure* accepted_;
    Figure* flagged_;
    Figure* all_;
};

} // namespace oodscope
