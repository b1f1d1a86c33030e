#pragma once

#include "score/fitting.h"

namespace oodscope {

/// Adds `bank`, the unit features, and `k`: the chosen one, or for 0 one for each 100 images, up to 50.
void fitNeighbours(const Fitting& fitting, std::int64_t chosen, Statistics& statistics);
/// The squared distance from each unit feature to its k-th nearest in the bank.
at::Tensor neighbourDistances(const Statistics& statistics, const OutputBatch& batch);

} // namespace oodscope
