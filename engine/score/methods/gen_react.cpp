// GEN on ReAct's logits. Liu, Lochman and Zach, CVPR 2023.
#include "score/methods.h"
#include "score/parts/clipping.h"

namespace oodscope {

constinit const ScoreMethod genReactScore{
    .id = "gen_react",
    .title = "GEN + ReAct",
    .summary = "GEN, after unusually large activations are clipped.",
    .needs = {.lastLayer = true, .referenceImages = true},
    .parameters = {"gen_gamma", "gen_m"},
    .fitted = {
        .fit = fitCeiling,
        .measure = [](const Statistics& statistics, const OutputBatch& batch, const ScoreSettings& settings) {
            return scoreLogits(genScore, clippedLogits(statistics, batch), settings);
        }}};

} // namespace oodscope
