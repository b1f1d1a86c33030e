#include "model/gpu_queue.h"

#include "model/threads.h"

#include <c10/core/InferenceMode.h>
#include <c10/core/StreamGuard.h>
#include <c10/core/impl/VirtualGuardImpl.h>

namespace oodscope {

GpuQueue::GpuQueue(c10::Device device, HalvingBatches::Compute compute, std::size_t batch,
                   std::size_t smallestPiece)
    : device_(device),
      inPieces_([device, compute = std::move(compute)](
                    const at::Tensor& part) { return compute(part.to(device, /*non_blocking=*/true)); },
                batch, smallestPiece) {
    // The weights were put there on the default stream, which ours do not wait for.
    c10::impl::VirtualGuardImpl(device_.type()).getDefaultStream(device_).synchronize();
    constexpr int streams = 2;
    for (int index = 0; index < streams; ++index) {
        threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
    }
}

at::Tensor GpuQueue::run(const at::Tensor& pixels) {
    std::packaged_task<at::Tensor()> task([this, pixels] {
        const c10::InferenceMode inference;
        const ThreadLimit oneThread(1);
        const c10::impl::VirtualGuardImpl backend(device_.type());
        // Streams come from a pool by turns; a thread keeps its first, and with it the memory cached for it.
        thread_local const c10::Stream stream = backend.getStreamFromGlobalPool(device_);
        const c10::StreamGuard onStream(stream);
        // A copy to the host that does not block lands in pinned memory.
        at::Tensor rows = inPieces_(pixels).to(c10::kCPU, /*non_blocking=*/true);
        stream.synchronize();
        return rows;
    });
    std::future<at::Tensor> rows = task.get_future();
    {
        const std::scoped_lock lock(mutex_);
        waiting_.push_back(std::move(task));
    }
    arrived_.notify_one();
    return rows.get();
}

void GpuQueue::serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (arrived_.wait(lock, stop, [this] { return !waiting_.empty(); })) {
        auto task = std::move(waiting_.front());
        waiting_.pop_front();
        lock.unlock();
        task();
        lock.lock();
    }
}

} // namespace oodscope
