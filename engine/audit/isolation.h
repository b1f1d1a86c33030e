#pragma once

#include "audit/neighbours.h"

namespace oodscope {

inline constexpr std::size_t fewestPointsForIsolation = 30;
inline constexpr float isolatedAbove = 3;

/// How far each point lies from the others, in robust standard deviations above the usual. It is the larger
/// of two: the distance to its nearest few, and to the nearest fiftieth of all, which a small cluster cannot
/// hide from. `graph` is that of `points`, whose order must owe nothing to their classes.
std::vector<float> isolationOf(const Points& points, const NeighbourGraph& graph, const JobControl& control = {});

} // namespace oodscope
