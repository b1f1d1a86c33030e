#pragma once

#include "model/int8_ranges.h"
#include "model/onednn/primitives.h"

namespace oodscope {

/// Without VNNI, oneDNN sums pairs of products in 16 bits, where they can overflow.
bool hasByteProducts();

/// As convolutionStep(), with products of bytes.
Step int8Step(const Convolution& layer, const at::Tensor& kernel, const at::Tensor& bias,
              const Window& window, const ByteCoding& input, const dnnl::engine& engine);

} // namespace oodscope
