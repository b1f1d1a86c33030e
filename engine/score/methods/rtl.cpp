// A A⁺ s: the base score as a linear function of the features, fitted on the pool. Fan et al., CVPR 2024.
#include "score/methods.h"
#include "score/parts/regression.h"

namespace oodscope {
namespace {

PoolScores linearFit(const Pool& pool) {
    Regression regression;
    forEachPoolBatch(
        pool, [&](const at::Tensor& features, const at::Tensor& base) { regression.add(features, base); });
    return predict(pool, regression.solve());
}

} // namespace

constinit const ScoreMethod rtlScore{
    .id = "rtl",
    .title = "RTL",
    .summary = "The base score's linear fit to the features, over the ID images and the set together.",
    .needs = {.features = true},
    .pooled = linearFit};

} // namespace oodscope
