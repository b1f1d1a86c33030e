// −Σ p^γ (1 − p)^γ over the M largest p. Liu, Lochman and Zach, CVPR 2023.
#include "score/methods.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace oodscope {
namespace {

double negativeGeneralisedEntropy(const ScoreInput& input, const ScoreSettings& settings) {
    const double exponent = settings.genGamma;
    const auto mostClasses = static_cast<std::size_t>(settings.genClasses);
    std::vector<double> others = input.logProbabilities;
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(input.predicted));
    if (others.size() >= mostClasses) {
        std::ranges::nth_element(others, others.begin() + mostClasses - 1, std::greater{});
        others.resize(mostClasses - 1);
    }
    // Only the predicted class can be near 1, where 1 − p must come from the log-odds.
    double sum = std::exp(exponent * (input.logProbabilities[input.predicted] - softplus(input.logOdds)));
    for (const double logProbability : others) {
        sum += std::exp(exponent * (logProbability + std::log1p(-std::exp(logProbability))));
    }
    return -sum;
}

} // namespace

constinit const ScoreMethod genScore{
    .id = "gen",
    .title = "GEN",
    .summary = "Minus the generalised entropy, which notices small probabilities that Shannon's overlooks.",
    .parameters = {"gen_gamma", "gen_m"},
    .score = negativeGeneralisedEntropy};

} // namespace oodscope
