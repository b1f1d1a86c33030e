#pragma once

#include "core/recipe.h"

#include <ATen/core/Tensor.h>

// Each is a mean over the batch.
namespace oodscope {

/// Zhou et al., CVPR 2021. A row of `extended` is the logits, then the largest placeholder. The rows beyond
/// the labels are those of mixed images.
at::Tensor proserLoss(const at::Tensor& extended, const at::Tensor& labels, const Recipe& recipe);

/// Sensoy et al., NeurIPS 2018. `epochsDone` may have a fraction.
at::Tensor evidentialLoss(const at::Tensor& logAlpha, const at::Tensor& labels, const Recipe& recipe,
                          double epochsDone);

} // namespace oodscope
