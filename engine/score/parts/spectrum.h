#pragma once

#include "score/fitting.h"

namespace oodscope {

/// The eigenvalues that stand clear of rounding, largest first, and their eigenvectors as columns.
struct Spectrum {
    at::Tensor values;
    at::Tensor vectors;

    std::int64_t rank() const { return values.size(0); }
    /// At most `count` of them.
    Spectrum leading(std::int64_t count) const {
        return {values.slice(0, 0, count), vectors.slice(1, 0, count)};
    }
    /// Its product with its own transpose is the pseudo-inverse.
    at::Tensor whitener() const { return vectors.mul(values.rsqrt()); }
};

/// Of a symmetric matrix with no negative eigenvalue.
Spectrum spectrumOf(const at::Tensor& matrix);

using RowMaker = std::function<at::Tensor(const OutputBatch&)>;

/// XᵀX, where X has the row that `rowsOf` makes for each image.
at::Tensor scatterOf(const Fitting& fitting, const RowMaker& rowsOf);
Spectrum spectrumOfScatter(const Fitting& fitting, const RowMaker& rowsOf);

} // namespace oodscope
