// LSE(W(f·exp(s₁ ÷ s₂)) + b): s₁ sums the feature, and s₂ its largest 15 %. Xu et al., ICLR 2024.
#include "score/linear_layer.h"
#include "score/methods.h"
#include "score/parts/shaping.h"

namespace oodscope {
namespace {

at::Tensor scaledEnergy(const Statistics& statistics, const OutputBatch& batch,
                        const ScoreSettings& /*settings*/) {
    const at::Tensor largest = std::get<0>(largestEntries(batch.features, 0.85)).sum(1);
    const at::Tensor factor = batch.features.sum(1).div(largest.clamp_min(smallestLength)).exp();
    return logitsOf(statistics, batch.features.mul(factor.unsqueeze(1))).logsumexp(1);
}

} // namespace

constinit const ScoreMethod scaleScore{
    .id = "scale",
    .title = "SCALE",
    .summary = "Energy, after the feature is scaled up by how evenly its activations are spread.",
    .needs = {.nonNegativeFeatures = true, .lastLayer = true},
    .readsLogitLevel = true,
    .fitted = {.fit = fitNothing, .measure = scaledEnergy}};

} // namespace oodscope
