#pragma once

#include "audit/neighbours.h"

namespace oodscope {

inline constexpr std::size_t fewestPointsForIsolation = 30;
inline constexpr float isolatedAbove = 2;

/// How far each point lies from those that `count`, in robust standard deviations above what is usual for
/// them. It is the larger of two: the distance to its nearest few, and to the nearest fiftieth of all, which
/// a small cluster cannot hide from. `graph` is that of `points`, whose order must owe nothing to their
/// classes. At least fewestPointsForIsolation must count; the others get NaN.
std::vector<float> isolationOf(const Points& points, const NeighbourGraph& graph,
                               const std::vector<bool>& count, const JobControl& control = {});

} // namespace oodscope
