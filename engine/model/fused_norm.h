#pragma once

#include "model/weights.h"

namespace oodscope {

/// How far a training batch moves a BatchNorm's running statistics.
inline constexpr double normMomentum = 0.1;

/// A BatchNorm in training, a residual and a ReLU on the CPU, in two passes over memory each way.
/// `added` may be undefined.
at::Tensor fusedNorm(const at::Tensor& values, const Norm& norm, const Weights& weights,
                     const at::Tensor& added, bool relu);

} // namespace oodscope
