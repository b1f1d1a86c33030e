// Σ p log p: Shannon's entropy in nats, with the sign turned.
#include "score/methods.h"

#include <numeric>

namespace oodscope {
namespace {

double negativeEntropy(const ScoreInput& input, const ScoreSettings& /*settings*/) {
    return std::inner_product(input.probabilities.begin(), input.probabilities.end(),
                              input.logProbabilities.begin(), 0.0);
}

} // namespace

constinit const ScoreMethod entropyScore{
    .id = "entropy",
    .title = "Negative entropy",
    .summary = "Minus the entropy of the class probabilities: 0 when one class takes them all.",
    .score = negativeEntropy};

} // namespace oodscope
