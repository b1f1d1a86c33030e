#include "metrics/binomial.h"

#include <cmath>

#include "metrics/log_factorial.h"

namespace oodscope {
namespace {

/// For events up to the mean, where the terms only shrink on the way down.
double lowerTail(std::size_t events, std::size_t trials, double chance) {
    const auto n = static_cast<double>(trials);
    const auto k = static_cast<double>(events);
    double term = std::exp(logFactorial(n) - logFactorial(k) - logFactorial(n - k) + k * std::log(chance) +
                           (n - k) * std::log1p(-chance));
    double sum = term;
    for (std::size_t left = events; left > 0 && term > sum * 1e-17; --left) {
        term *= static_cast<double>(left) * (1 - chance) / (static_cast<double>(trials - left + 1) * chance);
        sum += term;
    }
    return sum;
}

} // namespace

double binomialAtMost(std::size_t events, std::size_t trials, double chance) {
    if (events >= trials) {
        return 1;
    }
    return static_cast<double>(events) <= chance * static_cast<double>(trials)
               ? lowerTail(events, trials, chance)
               : 1 - lowerTail(trials - events - 1, trials, 1 - chance);
}

std::size_t trialsToRuleOut(double chance, double risk) {
    // Settled by binomialAtMost's own arithmetic, so that the two cannot round apart.
    auto trials = static_cast<std::size_t>(std::log(risk) / std::log1p(-chance));
    while (binomialAtMost(0, trials, chance) > risk) {
        ++trials;
    }
    return trials;
}

} // namespace oodscope
