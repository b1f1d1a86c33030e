#pragma once

#include "model/halving_batches.h"

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace oodscope {

/// Runs batches on a GPU from two threads with a stream each, so that one's copies overlap the other's
/// compute. Lanes do not call the GPU themselves: cuDNN plans are kept for each thread and memory for each
/// stream.
class GpuQueue {
public:
    /// When memory runs out, a batch is computed in pieces, halved down to `smallestPiece`.
    GpuQueue(c10::Device device, HalvingBatches::Compute compute, std::size_t batch,
             std::size_t smallestPiece);

    /// From pinned pixels to rows in pinned memory. Blocks; may throw DeviceOutOfMemory.
    at::Tensor run(const at::Tensor& pixels);

private:
    void serve(const std::stop_token& stop);

    c10::Device device_;
    HalvingBatches inPieces_;
    std::mutex mutex_;
    std::condition_variable_any arrived_;
    std::deque<std::packaged_task<at::Tensor()>> waiting_;
    std::vector<std::jthread> threads_;
};

} // namespace oodscope
