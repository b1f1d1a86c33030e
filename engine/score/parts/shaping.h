#pragma once

#include "score/fitting.h"

#include <algorithm>
#include <cmath>

// For the scores that reshape each feature by its own largest entries, and so fit nothing.
namespace oodscope {

inline void fitNothing(const Fitting& /*fitting*/, Statistics& /*statistics*/) {}

/// The values and places of what is left of each feature without its smallest `prunedShare`.
inline std::tuple<at::Tensor, at::Tensor> largestEntries(const at::Tensor& features, double prunedShare) {
    const std::int64_t width = features.size(1);
    const std::int64_t kept = width - std::llrint(prunedShare * static_cast<double>(width));
    return features.topk(std::max<std::int64_t>(kept, 1), 1, /*largest=*/true, /*sorted=*/false);
}

} // namespace oodscope
