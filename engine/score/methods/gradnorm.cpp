// ‖f‖₁ · Σ abs(K p − 1), the closed form of a gradient at the last layer. Huang, Geng and Li, NeurIPS 2021.
#include "score/methods.h"
#include <cmath>

namespace oodscope {
namespace {

double gradientNorm(const ScoreInput& input, const ScoreSettings& /*settings*/) {
    double featureSum = 0;
    for (const double feature : input.outputs.features) {
        featureSum += std::abs(feature);
    }
    const auto classes = static_cast<double>(input.probabilities.size());
    double deviation = 0;
    for (const double probability : input.probabilities) {
        deviation += std::abs(classes * probability - 1);
    }
    return featureSum * deviation;
}

} // namespace

constinit const ScoreMethod gradNormScore{
    .id = "gradnorm",
    .title = "GradNorm",
    .summary = "How much the last layer would have to change to make every class equally likely.",
    .needs = {.nonNegativeFeatures = true, .lastLayer = true},
    .score = gradientNorm};

} // namespace oodscope
