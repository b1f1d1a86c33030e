#include "score/parts/regression.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/tensor.h>

#include <format>

namespace oodscope {

void Regression::add(const at::Tensor& features, const at::Tensor& scores) {
    if (features.size(0) == 0) {
        return;
    }
    at::Tensor rows = at::cat({features, scores.unsqueeze(1)}, 1);
    if (count_ == 0) {
        shift_ = rows.mean(0);
        sum_ = shift_.new_zeros({rows.size(1)});
        scatter_ = shift_.new_zeros({rows.size(1), rows.size(1)});
    }
    rows.sub_(shift_);
    sum_.add_(rows.sum(0));
    scatter_.addmm_(rows.t(), rows);
    count_ += rows.size(0);
}

at::Tensor Regression::meanFeature() const {
    return shift_.add(sum_.div(count_)).slice(0, 0, -1);
}

at::Tensor Regression::covariance() const {
    const at::Tensor offset = sum_.div(count_);
    return scatter_.div(count_).sub_(offset.outer(offset));
}

Spectrum Regression::principalAxes() const {
    return spectrumOf(covariance().slice(0, 0, -1).slice(1, 0, -1));
}

Line Regression::solve() const {
    Line line;
    Spectrum axes = principalAxes();
    if (const std::int64_t width = shift_.size(0) - 1; count_ <= width + 1) {
        axes = axes.leading(count_ / 4);
        line.note = std::format("{} images are too few for {} features, which are reduced to {}.", count_,
                                width, axes.rank());
    }
    const at::Tensor whitener = axes.whitener();
    line.slopes = whitener.mv(whitener.t().mv(covariance()[-1].slice(0, 0, -1)));
    line.intercept = shift_[-1].add(sum_[-1].div(count_)).sub(meanFeature().dot(line.slopes));
    return line;
}

void forEachPoolBatch(const Pool& pool,
                      const std::function<void(const at::Tensor& features, const at::Tensor& base)>& use) {
    const at::Tensor base = at::tensor(pool.base, at::kDouble);
    std::int64_t first = 0;
    forEachBatch(pool.images, pool.stop, [&](const OutputBatch& batch) {
        use(batch.features, base.narrow(0, first, batch.features.size(0)));
        first += batch.features.size(0);
    });
}

PoolScores predict(const Pool& pool, const Line& line) {
    const at::Tensor values =
        mapBatches(pool.images, pool.stop, [&](const OutputBatch& batch) { return line.at(batch.features); });
    return {valuesOf(values), line.note};
}

} // namespace oodscope
