// Σ (z_c − z_k) ÷ ‖w_c − w_k‖, over ‖f − μ‖. Liu and Qin, ICML 2024.
#include "score/methods.h"
#include "score/parts/boundaries.h"
#include "score/parts/mean_feature.h"

namespace oodscope {
namespace {

at::Tensor boundaryDistances(const Statistics& statistics, const OutputBatch& batch,
                             const ScoreSettings& /*settings*/) {
    return relativeBoundaryDistances(batch, statistics["weight"], statistics["mean_feature"]);
}

} // namespace

constinit const ScoreMethod fdbdScore{
    .id = "fdbd",
    .title = "fDBD",
    .summary = "How far the feature is from the decision boundaries, for its distance from the mean feature.",
    .needs = {.lastLayer = true, .referenceImages = true},
    .fitted = {.fit = fitMeanFeature, .measure = boundaryDistances}};

} // namespace oodscope
