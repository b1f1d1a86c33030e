#pragma once

#include <cstddef>

namespace oodscope {

/// So little better than guessing that the labels, the preprocessing or the training are in doubt.
inline bool isNearChance(double accuracy, std::size_t classes) {
    constexpr double leastSkill = 0.15;
    const double chance = 1 / static_cast<double>(classes);
    return accuracy < chance + leastSkill * (1 - chance);
}

} // namespace oodscope
