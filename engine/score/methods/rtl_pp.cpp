// RTL, refitted on the images that a robust line explains best. Fan et al., CVPR 2024.
#include "core/error.h"
#include "score/methods.h"
#include "score/parts/regression.h"
#include <ATen/ops/cat.h>
#include <ATen/ops/tensor.h>

namespace oodscope {
namespace {

constexpr std::int64_t mostComponents = 64;
constexpr double keptShare = 0.8;

/// The unit features' principal components, and a constant.
at::Tensor reducedDesign(const Pool& pool) {
    Regression moments;
    forEachPoolBatch(pool, [&](const at::Tensor& features, const at::Tensor& base) {
        moments.add(unitRows(features), base);
    });
    const at::Tensor whitener =
        moments.principalAxes().leading(std::min(mostComponents, moments.count() / 4)).whitener();
    const at::Tensor mean = moments.meanFeature();
    return mapBatches(pool.images, pool.stop, [&](const OutputBatch& batch) {
        return at::cat(
            {unitRows(batch.features).sub(mean).mm(whitener), mean.new_ones({batch.features.size(0), 1})}, 1);
    });
}

at::Tensor weightedResiduals(const at::Tensor& design, const at::Tensor& scores, const at::Tensor& weights) {
    const at::Tensor weighted = design.mul(weights.unsqueeze(1)).t();
    const at::Tensor whitener = spectrumOf(weighted.mm(design)).whitener();
    return scores.sub(design.mv(whitener.mv(whitener.t().mv(weighted.mv(scores)))));
}

/// The paper's lasso on a term for each image is Huber regression, which reweighting solves.
at::Tensor huberResiduals(const Pool& pool) {
    constexpr int mostRounds = 100;
    const at::Tensor design = reducedDesign(pool);
    const at::Tensor scores = at::tensor(pool.base, at::kDouble);
    at::Tensor residuals = weightedResiduals(design, scores, scores.new_ones(scores.sizes()));
    const double lambda = 2 * residuals.sub(residuals.quantile(0.5)).abs().quantile(0.5).item<double>();
    for (int round = 0; round < mostRounds && lambda > 0; ++round) {
        throwIfStopped(pool.stop);
        const at::Tensor weights = residuals.abs().clamp_min(lambda).reciprocal().mul(lambda);
        const at::Tensor before = std::exchange(residuals, weightedResiduals(design, scores, weights));
        if (residuals.sub(before).abs().max().item<double>() < 1e-8 * lambda) {
            break;
        }
    }
    return residuals;
}

PoolScores robustFit(const Pool& pool) {
    const at::Tensor misfit = huberResiduals(pool).abs();
    const std::int64_t keptCount = std::llround(keptShare * static_cast<double>(misfit.size(0)));
    const at::Tensor isKept = misfit.le(std::get<0>(misfit.kthvalue(keptCount)));
    Regression regression;
    std::int64_t first = 0;
    forEachPoolBatch(pool, [&](const at::Tensor& features, const at::Tensor& base) {
        const at::Tensor kept = isKept.narrow(0, first, base.size(0)).nonzero().squeeze(1);
        regression.add(features.index_select(0, kept), base.index_select(0, kept));
        first += base.size(0);
    });
    return predict(pool, regression.solve());
}

} // namespace

constinit const ScoreMethod robustRtlScore{
    .id = "rtl_pp",
    .title = "RTL++",
    .summary = "RTL, fitted on the 80 % of the images that a robust line explains best.",
    .needs = {.features = true},
    .pooled = robustFit};

} // namespace oodscope
