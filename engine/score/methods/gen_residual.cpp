// GEN × r. Liu, Lochman and Zach, CVPR 2023.
#include "score/methods.h"
#include "score/parts/subspace.h"

namespace oodscope {

constinit const ScoreMethod genResidualScore{
    .id = "gen_residual",
    .title = "GEN × residual",
    .summary = "GEN, weighted by how far the feature lies outside the familiar directions.",
    .needs = {.lastLayer = true, .referenceImages = true},
    .parameters = {"gen_gamma", "gen_m"},
    .fitted = {
        .fit = fitSubspace,
        .measure = [](const Statistics& statistics, const OutputBatch& batch, const ScoreSettings& settings) {
            return scoreLogits(genScore, batch.logits, settings).mul(residualLengths(statistics, batch));
        }}};

} // namespace oodscope
