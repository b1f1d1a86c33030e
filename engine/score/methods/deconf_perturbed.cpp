// max h, after a step that raises it. Hsu et al., "Generalized ODIN", CVPR 2020.
#include "score/batch.h"
#include "score/methods.h"

namespace oodscope {

constinit const ScoreMethod deconfPerturbedScore{
    .id = "deconf_perturbed",
    .title = "DeConf h, perturbed",
    .summary =
        "DeConf h, after the image is nudged to raise it. It helps on noise, and can hurt on near outliers.",
    .needs = {.trainedDecomposition = true, .gradient = true, .referenceImages = true},
    .score = [](const ScoreInput& input,
                const ScoreSettings& settings) { return deconfHScore.score(input, settings); },
    .perturbing = {
        .objective = [](const OutputBatch& batch, const ScoreSettings&) { return batch.h.amax(1); },
        .stepSizes =
            [](const ScoreSettings&) { return std::vector{0.0025, 0.005, 0.01, 0.02, 0.04, 0.08}; }}};

} // namespace oodscope
