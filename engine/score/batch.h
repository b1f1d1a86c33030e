#pragma once

#include "score/method.h"
#include "score/output_rows.h"

#include <ATen/core/Tensor.h>

#include <functional>
#include <stop_token>

// Outputs as tensors, a few images at a time, so that no whole matrix is copied or turned to double.
namespace oodscope {

/// In double, with a row for each image. What the model lacks has no columns.
struct OutputBatch {
    /// `rows` is images × layout.rowWidth().
    static OutputBatch of(const at::Tensor& rows, const OutputLayout& layout);

    at::Tensor logits;
    at::Tensor features;
    at::Tensor h;
    at::Tensor unknown;
    at::Tensor labels; ///< Defined for batches of OutputRows.
};

void forEachBatch(const OutputRows& images, const std::stop_token& stop,
                  const std::function<void(const OutputBatch&)>& use);
/// What `compute` gives for each batch, joined. There must be an image.
at::Tensor mapBatches(const OutputRows& images, const std::stop_token& stop,
                      const std::function<at::Tensor(const OutputBatch&)>& compute);

/// A Direct score of each row of logits.
at::Tensor scoreLogits(const ScoreMethod& method, const at::Tensor& logits, const ScoreSettings& settings);

/// Below this, a length counts as none.
inline constexpr double smallestLength = 1e-12;

at::Tensor lengths(const at::Tensor& rows);
/// A zero row has no direction, and stays zero.
at::Tensor unitRows(const at::Tensor& rows);

std::vector<double> valuesOf(const at::Tensor& vector);

} // namespace oodscope
