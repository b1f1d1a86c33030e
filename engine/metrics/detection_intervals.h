#pragma once

#include "core/detection_estimates.h"

#include <optional>
#include <span>

namespace oodscope {

/// measureDetection()'s rates, with intervals from seeded resamples of both sides. Scores are finite and
/// sorted ascending. Past one walk over them, the cost grows with log n. None when either side is empty.
std::optional<DetectionEstimates> estimateDetection(std::span<const double> id,
                                                    std::span<const double> outliers);

} // namespace oodscope
