// LSE(W·min(f, τ) + b). Sun, Guo and Li, NeurIPS 2021.
#include "score/methods.h"
#include "score/parts/clipping.h"

namespace oodscope {

constinit const ScoreMethod reactScore{
    .id = "react",
    .title = "ReAct",
    .summary = "Energy, after unusually large activations are clipped.",
    .needs = {.lastLayer = true, .referenceImages = true},
    .readsLogitLevel = true,
    .fitted = {.fit = fitCeiling,
               .measure = [](const Statistics& statistics, const OutputBatch& batch, const ScoreSettings&) {
                   return clippedLogits(statistics, batch).logsumexp(1);
               }}};

} // namespace oodscope
