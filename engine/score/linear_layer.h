#pragma once

#include "score/statistics.h"

#include <ATen/ops/tensor.h>

// The model's last layer, as it is kept among a score's statistics.
namespace oodscope {

/// `weight` has a row for each class.
inline Statistics lastLayerStatistics(const std::vector<double>& weight, const std::vector<double>& bias) {
    Statistics layer;
    layer.set("weight", at::tensor(weight, at::kDouble).view({std::ssize(bias), -1}));
    layer.set("bias", at::tensor(bias, at::kDouble));
    return layer;
}

inline at::Tensor logitsOf(const Statistics& statistics, const at::Tensor& features) {
    return statistics["bias"].addmm(features, statistics["weight"].t());
}

} // namespace oodscope
