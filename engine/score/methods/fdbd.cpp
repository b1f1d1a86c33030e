// Σ (z_c − z_k) ÷ ‖w_c − w_k‖, over ‖f − μ‖. Liu and Qin, ICML 2024.
#include "score/methods.h"
#include "score/parts/mean_feature.h"

namespace oodscope {
namespace {

at::Tensor boundaryDistances(const Statistics& statistics, const OutputBatch& batch,
                             const ScoreSettings& /*settings*/) {
    const at::Tensor& weight = statistics["weight"];
    const auto [top, predicted] = batch.logits.max(1);
    const at::Tensor squares = weight.square().sum(1);
    const at::Tensor both = squares.add(squares.index_select(0, predicted).unsqueeze(1));
    const at::Tensor squaredGaps = both.addmm(weight.index_select(0, predicted), weight.t(), 1, -2);
    // A class has no boundary with itself, or with another of the same weights.
    const at::Tensor noBoundary = squaredGaps.le(both.mul(1e-12));
    const at::Tensor distances =
        top.unsqueeze(1).sub(batch.logits).div(squaredGaps.sqrt()).masked_fill(noBoundary, 0);
    return distances.sum(1).div(lengths(centredFeatures(statistics, batch)).clamp_min(smallestLength));
}

} // namespace

constinit const ScoreMethod fdbdScore{
    .id = "fdbd",
    .title = "fDBD",
    .summary = "How far the feature is from the decision boundaries, for its distance from the mean feature.",
    .needs = {.lastLayer = true, .referenceImages = true},
    .fitted = {.fit = fitMeanFeature, .measure = boundaryDistances}};

} // namespace oodscope
