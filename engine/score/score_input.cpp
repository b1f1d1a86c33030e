#include "score/score_input.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace oodscope {

double softplus(double x) {
    return std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x)));
}

void ScoreInput::assign(const ImageOutputs& imageOutputs) {
    outputs = imageOutputs;
    const std::span<const float> logits = outputs.logits;
    if (logits.empty()) {
        return;
    }
    predicted = static_cast<std::size_t>(std::ranges::max_element(logits) - logits.begin());

    double runnerUp = -std::numeric_limits<double>::infinity();
    for (std::size_t k = 0; k < logits.size(); ++k) {
        runnerUp = k == predicted ? runnerUp : std::max<double>(runnerUp, logits[k]);
    }
    probabilities.resize(logits.size());
    double rest = 0;
    for (std::size_t k = 0; k < logits.size(); ++k) {
        probabilities[k] = k == predicted ? 0 : std::exp(logits[k] - runnerUp);
        rest += probabilities[k];
    }
    const double top = logits[predicted];
    logOdds = top - runnerUp - std::log(rest);

    const double logConfidence = -softplus(-logOdds);
    logSumExp = top - logConfidence;
    logProbabilities.resize(logits.size());
    std::ranges::transform(logits, logProbabilities.begin(),
                           [&](double logit) { return logit - top + logConfidence; });
    const double runnerUpsShare = std::exp(runnerUp - top + logConfidence);
    for (double& probability : probabilities) {
        probability *= runnerUpsShare;
    }
    probabilities[predicted] = std::exp(logConfidence);
}

double ScoreInput::confidenceAt(double temperature) const {
    if (temperature == 1) {
        return probabilities[predicted];
    }
    const double top = outputs.logits[predicted];
    double sum = 0;
    for (const double logit : outputs.logits) {
        sum += std::exp((logit - top) / temperature);
    }
    return 1 / sum;
}

} // namespace oodscope
