#pragma once

#include "model/runnable.h"

#include <ATen/core/Tensor.h>

namespace oodscope {

/// `bias` may be undefined. A single logit z becomes the two classes (0, z), as it does in the outputs.
inline LastLayer lastLayerOf(const at::Tensor& weight, const at::Tensor& bias) {
    const auto valuesOf = [&](const at::Tensor& tensor) {
        const at::Tensor dense = tensor.to(at::kCPU, at::kDouble).contiguous();
        std::vector<double> values(weight.size(0) == 1 ? dense.numel() : 0, 0.0);
        values.insert(values.end(), dense.const_data_ptr<double>(),
                      dense.const_data_ptr<double>() + dense.numel());
        return values;
    };
    return {valuesOf(weight), valuesOf(bias.defined() ? bias : weight.new_zeros({weight.size(0)}))};
}

} // namespace oodscope
