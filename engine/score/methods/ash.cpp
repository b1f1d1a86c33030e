// Energy, with the largest tenth of the feature sharing its sum equally. Djurisic et al., ICLR 2023 (ASH-B).
#include "score/linear_layer.h"
#include "score/methods.h"
#include "score/parts/shaping.h"

namespace oodscope {
namespace {

at::Tensor binarisedEnergy(const Statistics& statistics, const OutputBatch& batch,
                           const ScoreSettings& /*settings*/) {
    const at::Tensor places = std::get<1>(largestEntries(batch.features, 0.9));
    const at::Tensor level = batch.features.sum(1, /*keepdim=*/true).div(places.size(1));
    const at::Tensor shaped =
        batch.features.new_zeros(batch.features.sizes()).scatter_(1, places, 1).mul_(level);
    return logitsOf(statistics, shaped).logsumexp(1);
}

} // namespace

constinit const ScoreMethod ashScore{
    .id = "ash",
    .title = "ASH",
    .summary = "Energy, after all but the largest activations are dropped and those are made equal.",
    .needs = {.nonNegativeFeatures = true, .lastLayer = true},
    .readsLogitLevel = true,
    .fitted = {.fit = fitNothing, .measure = binarisedEnergy}};

} // namespace oodscope
