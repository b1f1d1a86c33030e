#pragma once

#include "core/box.h"

#include <span>
#include <vector>

namespace oodscope {

inline constexpr std::int32_t unmatched = -1;

/// Intersection over union. For a crowd, the share of `found` that lies in it.
double overlapOf(const Box& found, const TrueBox& truth);

/// For each found box, a true one or `unmatched`, as COCO's evaluation has it. In order of falling score,
/// which is how they are given, each takes the best free box of its class, or failing that a crowd.
std::vector<std::int32_t> matchBoxes(std::span<const FoundBox> found, std::span<const TrueBox> truth,
                                     double leastIou);

} // namespace oodscope
