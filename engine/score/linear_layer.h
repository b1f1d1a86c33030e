#pragma once

#include "score/statistics.h"

// The model's last layer, as it is kept among a score's statistics.
namespace oodscope {

/// `weight` is classes × features.
inline Statistics lastLayerStatistics(const at::Tensor& weight, const at::Tensor& bias) {
    Statistics layer;
    layer.set("weight", weight.to(at::kDouble));
    layer.set("bias", bias.to(at::kDouble));
    return layer;
}

inline at::Tensor logitsOf(const Statistics& statistics, const at::Tensor& features) {
    return statistics["bias"].addmm(features, statistics["weight"].t());
}

} // namespace oodscope
