// max z. Hendrycks et al., ICML 2022.
#include "score/methods.h"

namespace oodscope {

constinit const ScoreMethod maxLogitScore{
    .id = "maxlogit",
    .title = "Max logit",
    .summary = "The largest logit, before softmax hides its size.",
    .needs = {.trueLogits = true},
    .readsLogitLevel = true,
    .score = [](const ScoreInput& input, const ScoreSettings&) -> double {
        return input.outputs.logits[input.predicted];
    }};

} // namespace oodscope
