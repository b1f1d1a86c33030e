// max z. Hendrycks et al., ICML 2022.
#include "score/methods.h"

namespace oodscope {

constinit const ScoreMethod maxLogitScore{
    .id = "maxlogit",
    .title = "Max logit",
    .summary = "The largest logit, before softmax hides its size.",
    .need = ScoreNeed::TrueLogits,
    .score = [](const ScoreInput& input) -> double { return input.outputs.logits[input.predicted]; }};

} // namespace oodscope
