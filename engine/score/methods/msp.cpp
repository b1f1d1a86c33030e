// Hendrycks and Gimpel, ICLR 2017. Kept as the log-odds of max p, which has its order and does not saturate.
#include "score/methods.h"

namespace oodscope {

constinit const ScoreMethod mspScore{
    .id = "msp",
    .title = "Max softmax",
    .summary = "The probability that the model gives its predicted class.",
    .isLogOdds = true,
    .score = [](const ScoreInput& input, const ScoreSettings&) { return input.logOdds; }};

} // namespace oodscope
