#pragma once

#include "core/detection_estimates.h"
#include "core/snapshot.h"

#include <QString>

#include <array>

// How the Compare view names and writes its figures.
namespace oodscope {

struct DetectionFigure {
    const char* title = "";
    const char* explanation = "";
    Estimate DetectionEstimates::* estimate = nullptr;
    bool lowerIsBetter = false;

    /// Grows as the figure gets better.
    double merit(double value) const { return lowerIsBetter ? -value : value; }
};

inline constexpr std::array<DetectionFigure, 5> detectionFigures{{
    {"AUROC", "The chance that an ID image scores higher than an outlier; 50 % is a coin toss.",
     &DetectionEstimates::auroc},
    {"TNR@TPR95", "The share of outliers rejected by the cut that keeps 95 % of the ID images.",
     &DetectionEstimates::tnrAtTpr95},
    {"FPR95-out",
     "The share of ID images lost to the cut that catches 95 % of the outliers, as OpenOOD reports it: lower "
     "is "
     "better, and it is not 1 − TNR@TPR95.",
     &DetectionEstimates::fpr95OodPositive, true},
    {"AUPR-in", "Average precision in finding ID images, which depends on the sizes of the sets.",
     &DetectionEstimates::auprIn},
    {"AUPR-out", "Average precision in finding outliers, which depends on the sizes of the sets.",
     &DetectionEstimates::auprOut},
}};

/// A share in percentage points: "96.6".
QString pointsText(double share);
/// "95.1–97.6", rounded outwards.
QString intervalText(const Estimate& estimate);
/// "▲ 3.1" for a gain, "▼ 8.5" for a loss.
QString gainText(double gain);
/// "A" for the window's own model, "B" for the second.
QString modelLetter(std::size_t model);

/// The index of the score that the pooled scores are fitted to.
std::size_t rtlBaseOf(const Snapshot& snapshot);

} // namespace oodscope
