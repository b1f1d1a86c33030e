// −r, the length of the feature outside the principal subspace. Wang et al., CVPR 2022.
#include "score/methods.h"
#include "score/parts/subspace.h"

namespace oodscope {

constinit const ScoreMethod residualScore{
    .id = "residual",
    .title = "Residual",
    .summary = "Minus the part of the feature that lies outside the directions in which familiar ones vary.",
    .needs = {.lastLayer = true, .referenceImages = true},
    .fitted = {.fit = fitSubspace,
               .measure = [](const Statistics& statistics, const OutputBatch& batch, const ScoreSettings&) {
                   return residualLengths(statistics, batch).neg();
               }}};

} // namespace oodscope
