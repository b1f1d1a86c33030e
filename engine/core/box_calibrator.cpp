#include "core/box_calibrator.h"

#include "core/box_row.h"

#include <algorithm>

namespace oodscope {

double boundedLogOdds(double score) {
    // fp32, in which most detectors write their scores, has nothing nearer to 1.
    constexpr double margin = 3e-8;
    const double inside = std::clamp(score, margin, 1 - margin);
    return std::log(inside) - std::log1p(-inside);
}

double BoxCalibrator::operator()(double score) const {
    if (kind == CalibratorKind::None) {
        return score;
    }
    if (kind != CalibratorKind::Isotonic) {
        return probabilityOf(slope * boundedLogOdds(score) + bias);
    }
    const auto above = static_cast<std::size_t>(
        std::upper_bound(scores.begin() + 1, scores.end() - 1, score) - scores.begin());
    return std::lerp(confidences[above - 1], confidences[above],
                     (score - scores[above - 1]) / (scores[above] - scores[above - 1]));
}

} // namespace oodscope
