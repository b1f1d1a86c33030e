#pragma once

#include <ATen/core/Tensor.h>

#include <atomic>
#include <functional>

namespace oodscope {

/// Computes batches in pieces, which are halved for good whenever memory runs out. Any thread may call it.
class HalvingBatches {
public:
    using Compute = std::function<at::Tensor(const at::Tensor&)>;

    HalvingBatches(Compute compute, std::size_t batch, std::size_t smallestPiece)
        : compute_(std::move(compute)), piece_(static_cast<std::int64_t>(batch)),
          smallestPiece_(static_cast<std::int64_t>(smallestPiece)) {}

    /// Throws DeviceOutOfMemory when even the smallest piece is too large.
    at::Tensor operator()(const at::Tensor& pixels);

private:
    Compute compute_;
    std::atomic<std::int64_t> piece_;
    std::int64_t smallestPiece_;
};

} // namespace oodscope
