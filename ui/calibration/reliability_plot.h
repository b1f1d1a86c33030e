#pragma once

#include "ui/calibration/study_plot.h"
#include "ui/plots/reliability_diagram.h"

namespace oodscope {

/// Accuracy against confidence for one set.
class ReliabilityPlot : public StudyPlot<ReliabilityDiagram> {
public:
    explicit ReliabilityPlot(SharedState& state);

protected:
    Content content() const override;
    std::optional<int> pickedBin() const override;
    void pickBin(int bin) override;
    QString savedCaption() const override;
    bool hasSameParts(const StudyRequest& one, const StudyRequest& other) const override {
        return one == other;
    }
};

} // namespace oodscope
