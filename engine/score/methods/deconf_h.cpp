// max h. Hsu et al., "Generalized ODIN", CVPR 2020.
#include "score/methods.h"

#include <algorithm>

namespace oodscope {

constinit const ScoreMethod deconfHScore{
    .id = "deconf_h",
    .title = "DeConf h",
    .summary = "How like its nearest class the image is, before the division by g.",
    .need = ScoreNeed::TrainedDecomposition,
    .score = [](const ScoreInput& input) -> double { return std::ranges::max(input.outputs.h); }};

} // namespace oodscope
