#pragma once

#include "score/batch.h"

namespace oodscope {

/// Σ (z_c − z_k) ÷ ‖w_c − w_k‖ ÷ ‖f − μ‖: the distances to the decision boundaries, as a share of that to the
/// mean feature. With `weight` undefined, every ‖w_c − w_k‖ is 1.
inline at::Tensor relativeBoundaryDistances(const OutputBatch& batch, const at::Tensor& weight,
                                            const at::Tensor& meanFeature) {
    const auto [top, predicted] = batch.logits.max(1);
    at::Tensor distances = top.unsqueeze(1).sub(batch.logits);
    if (weight.defined()) {
        const at::Tensor squares = weight.square().sum(1);
        const at::Tensor both = squares.add(squares.index_select(0, predicted).unsqueeze(1));
        const at::Tensor squaredGaps = both.addmm(weight.index_select(0, predicted), weight.t(), 1, -2);
        // A class has no boundary with itself, or with another of the same weights.
        distances = distances.div(squaredGaps.sqrt()).masked_fill(squaredGaps.le(both.mul(1e-12)), 0);
    }
    return distances.sum(1).div(lengths(batch.features.sub(meanFeature)).clamp_min(smallestLength));
}

} // namespace oodscope
