#pragma once

#include "score/fitting.h"

// Clipping the features before the last layer. Sun, Guo and Li, "ReAct", NeurIPS 2021.
namespace oodscope {

/// Adds `ceiling`, the 0.99 quantile of all the activations.
void fitCeiling(const Fitting& fitting, Statistics& statistics);
at::Tensor clippedLogits(const Statistics& statistics, const OutputBatch& batch);

} // namespace oodscope
