#pragma once

#include "model/int8_ranges.h"
#include "model/onednn/primitives.h"

namespace oodscope {

/// Without VNNI, oneDNN sums pairs of products in 16 bits, where they can overflow.
bool hasByteProducts();

/// Whether the layer can leave its result as bytes: a scale must pass through all that follows its sums.
bool canGiveBytes(const Convolution& layer);

struct ByteTraffic {
    ByteCoding input;
    bool isInputCoded = false;        ///< Otherwise the step makes bytes of it first.
    std::optional<ByteCoding> output; ///< None leaves floats.
};

/// As convolutionStep(), with products of bytes.
Step int8Step(const Convolution& layer, const at::Tensor& kernel, const at::Tensor& bias,
              const Window& window, const ByteTraffic& traffic, const dnnl::engine& engine);

} // namespace oodscope
