#include "score/parts/spectrum.h"

#include <ATen/ops/linalg_eigh.h>
#include <ATen/ops/zeros.h>

namespace oodscope {

Spectrum spectrumOf(const at::Tensor& matrix) {
    // Features are fp32, so a direction in which they do not vary still shows about 1e-14 of the largest.
    constexpr double negligible = 1e-11;
    const auto [values, vectors] = at::linalg_eigh(matrix);
    const auto rank = values.gt(values[-1].mul(negligible).clamp_min(smallestLength * smallestLength)).sum();
    return Spectrum{values.flip(0), vectors.flip(1)}.leading(rank.item<std::int64_t>());
}

at::Tensor scatterOf(const Fitting& fitting, const RowMaker& rowsOf) {
    at::Tensor scatter = at::zeros({fitting.width(), fitting.width()}, at::kDouble);
    fitting.forEach([&](const OutputBatch& batch) {
        const at::Tensor rows = rowsOf(batch);
        scatter.addmm_(rows.t(), rows);
    });
    return scatter;
}

Spectrum spectrumOfScatter(const Fitting& fitting, const RowMaker& rowsOf) {
    if (fitting.count() >= fitting.width()) {
        return spectrumOf(scatterOf(fitting, rowsOf));
    }
    // XXᵀ has the same eigenvalues, and is the smaller matrix.
    const at::Tensor rows = fitting.map(rowsOf);
    const Spectrum gram = spectrumOf(rows.mm(rows.t()));
    return {gram.values, rows.t().mm(gram.whitener())};
}

} // namespace oodscope
