#pragma once

#include "core/detection_estimates.h"
#include "core/figures.h"

#include <optional>
#include <span>
#include <vector>

// Scores are finite and sorted ascending. Higher is more in-distribution, and equal scores form one step.
namespace oodscope {

/// The ⌈0.95 n⌉-th largest score. `id` is not empty.
double thresholdAtTpr95(std::span<const double> id);

/// None when either side is empty.
std::optional<Detection> measureDetection(std::span<const double> id, std::span<const double> outliers);

/// Points on the exact curve from (0, 0) to (1, 1), by falling threshold: every step, or about `mostPoints`
/// of them spread along both axes. Costs O(mostPoints · log n). Empty when either side is.
std::vector<RocPoint> rocPoints(std::span<const double> id, std::span<const double> outliers,
                                std::size_t mostPoints);

/// The same operating points by rising recall. Each precision holds back to the recall before it, so the
/// area under those steps is the AUPR.
std::vector<PrPoint> prPoints(std::span<const double> id, std::span<const double> outliers,
                              Positives positives, std::size_t mostPoints);

} // namespace oodscope
