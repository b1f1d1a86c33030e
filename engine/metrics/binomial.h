#pragma once

#include <cstddef>

namespace oodscope {

/// The chance that a promise made "with 95 % confidence" is broken.
inline constexpr double allowedRisk = 0.05;

/// P(X ≤ events) for X ~ Binomial(trials, chance), exact to rounding. 0 < chance < 1. Costs O(√trials).
double binomialAtMost(std::size_t events, std::size_t trials, double chance);

/// The fewest trials in which seeing no event at all has a probability of `risk` or less.
std::size_t trialsToRuleOut(double chance, double risk);

} // namespace oodscope
