#include "pipeline/lab/uniform_distance.h"

#include "score/methods.h"

#include <cmath>

namespace oodscope {

UniformDistance distanceFromUniform(std::span<const float> logits, double gamma) {
    // With only the largest probabilities counted, the uniform distribution would not have the most entropy.
    const ScoreSettings settings{.genGamma = gamma, .genClasses = static_cast<double>(logits.size())};
    const std::vector<float> equalLogits(logits.size());
    ScoreInput uniform;
    uniform.assign({.logits = equalLogits});
    ScoreInput own;
    own.assign({.logits = logits});
    const auto distanceBy = [&](const ScoreMethod& entropy) {
        return 1 - entropy.score(own, settings) / entropy.score(uniform, settings);
    };
    return {own.logOdds, distanceBy(entropyScore), distanceBy(genScore)};
}

std::vector<UniformDistance> distanceCurve(std::size_t classes, double gamma, double highestLogOdds) {
    constexpr int steps = 80;
    const double highestLead = highestLogOdds + std::log(static_cast<double>(classes - 1));
    std::vector<float> logits(classes);
    std::vector<UniformDistance> curve;
    curve.reserve(steps + 1);
    for (int step = 0; step <= steps; ++step) {
        logits.front() = static_cast<float>(highestLead * step / steps);
        curve.push_back(distanceFromUniform(logits, gamma));
    }
    return curve;
}

} // namespace oodscope
