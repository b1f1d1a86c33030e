#pragma once

#include "model/onednn/winograd.h"

namespace oodscope {

/// A convolution that suitsWinograd(), with no bias. Both of its gradients go through Winograd's method too.
at::Tensor convolveByWinograd(const at::Tensor& input, const at::Tensor& kernel);

} // namespace oodscope
