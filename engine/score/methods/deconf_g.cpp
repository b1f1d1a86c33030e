// g. Hsu et al., "Generalized ODIN", CVPR 2020.
#include "score/methods.h"

namespace oodscope {

constinit const ScoreMethod deconfGScore{
    .id = "deconf_g",
    .title = "DeConf g",
    .summary =
        "The learned divisor. It acts as a temperature, is no probability, and is often higher on outliers.",
    .needs = {.trainedDecomposition = true},
    .score = [](const ScoreInput& input, const ScoreSettings&) -> double { return input.outputs.g.front(); }};

} // namespace oodscope
