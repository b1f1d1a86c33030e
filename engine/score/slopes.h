#pragma once

#include "score/batch.h"

namespace oodscope {

/// A Direct score of each row, in a form that autograd can differentiate once. Those scores are plain
/// functions of a row, so their slopes come from central differences.
at::Tensor differentiableScore(const ScoreMethod& method, const at::Tensor& rows, const OutputLayout& layout,
                               const ScoreSettings& settings);

} // namespace oodscope
