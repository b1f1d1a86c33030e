// max h. Hsu et al., "Generalized ODIN", CVPR 2020.
#include "score/methods.h"

#include <algorithm>

namespace oodscope {

constinit const ScoreMethod deconfHScore{
    .id = "deconf_h",
    .title = "DeConf h",
    .summary = "How like its nearest class the image is, before the division by g.",
    .needs = {.trainedDecomposition = true},
    .score = [](const ScoreInput& input, const ScoreSettings&) -> double {
        return std::ranges::max(input.outputs.h);
    }};

} // namespace oodscope
