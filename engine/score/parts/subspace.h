#pragma once

#include "score/fitting.h"

// The principal subspace of the features, about the point that the last layer maps to zero logits.
// Wang et al., "ViM", CVPR 2022.
namespace oodscope {

/// Adds `origin` and `principal_axes`.
void fitSubspace(const Fitting& fitting, Statistics& statistics);
/// The length of what the subspace leaves of each feature.
at::Tensor residualLengths(const Statistics& statistics, const OutputBatch& batch);

} // namespace oodscope
