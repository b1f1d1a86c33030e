// The mean confidence of a detector's three best boxes. Oksuz et al., "Towards Building Self-Aware Object
// Detectors via Reliable Uncertainty Quantification and Calibration", CVPR 2023.
#include "core/box_row.h"
#include "score/methods.h"

namespace oodscope {
namespace {

double logOddsOfMean(const ScoreInput& input, const ScoreSettings& /*settings*/) {
    constexpr double farthest = 700; // Beyond it, a double's exponential overflows.
    double sure = 0;
    double unsure = 0; // Summed apart, since 1 − sure has lost its digits.
    for (const double logOdds : BoxRow::topLogOdds(input.outputs.boxes)) {
        sure += probabilityOf(std::max(logOdds, -farthest));
        unsure += probabilityOf(std::max(-logOdds, -farthest));
    }
    return std::log(sure) - std::log(unsure);
}

} // namespace

constinit const ScoreMethod topBoxesScore{.id = "top_boxes",
                                          .title = "Top boxes",
                                          .summary = "The mean confidence of a detector's three best boxes.",
                                          .needs = {.classes = false, .boxes = true},
                                          .isLogOdds = true,
                                          .score = logOddsOfMean};

} // namespace oodscope
