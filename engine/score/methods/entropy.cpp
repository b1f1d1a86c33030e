// Σ p log p: Shannon's entropy in nats, with the sign turned.
#include "score/methods.h"

#include <cmath>

namespace oodscope {
namespace {

double negativeEntropy(const ScoreInput& input, const ScoreSettings& /*settings*/) {
    double sum = 0;
    for (const double logProbability : input.logProbabilities) {
        sum += std::exp(logProbability) * logProbability;
    }
    return sum;
}

} // namespace

constinit const ScoreMethod entropyScore{
    .id = "entropy",
    .title = "Negative entropy",
    .summary = "Minus the entropy of the class probabilities: 0 when one class takes them all.",
    .score = negativeEntropy};

} // namespace oodscope
