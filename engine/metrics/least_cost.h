#pragma once

#include "core/threshold_goal.h"

#include <optional>
#include <span>
#include <vector>

namespace oodscope {

/// For each image that arrives, where rejecting an ID image costs 1.
double expectedCost(LeastCost costs, double idRejected, double outliersAccepted);

/// The cut with the least expected cost on these scores; of equals, the lowest. Outlier sets weigh the same,
/// whatever their sizes. All are sorted ascending, and none is empty. None if rejecting everything is
/// cheapest.
std::optional<double> cheapestCut(std::span<const double> id,
                                  std::span<const std::vector<double>> outlierSets, LeastCost costs);

} // namespace oodscope
