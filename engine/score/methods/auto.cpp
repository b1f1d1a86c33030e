// The default. It depends on the kind of model alone, and never on outliers.
#include "score/methods.h"

namespace oodscope {

constinit const ScoreMethod autoScore{
    .id = "auto",
    .title = "Auto",
    .summary = "The default: DeConf h for a model that was trained for it, and GEN for any other.",
    .score = [](const ScoreInput& input) {
        return (input.outputs.h.empty() ? genScore : deconfHScore).score(input);
    }};

} // namespace oodscope
