#include "model/onednn/executor.h"

#include "model/aten_executor.h"
#include "model/eager.h"
#include "model/normaliser.h"
#include "model/onednn/plan.h"
#include "model/threads.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/zeros.h>
#include <c10/core/InferenceMode.h>

#include <mutex>

namespace oodscope {
namespace {

at::Tensor zeroBytes(std::size_t count) {
    return at::zeros({static_cast<std::int64_t>(count)}, at::kByte);
}

class OneDnnLane final : public Lane {
public:
    OneDnnLane(const OneDnnPlan& plan, const NativeModel& model, const Normaliser& normalise)
        : plan_(plan), model_(model), normalise_(normalise), stream_(plan.engine),
          scratch_(zeroBytes(plan.scratchBytes)) {
        const auto& input = plan.slots.front().dims;
        pixels_ = at::zeros({input[0], input[2], input[3], Picture::channels}, at::kByte);
        for (const std::size_t bytes : plan.bufferBytes) {
            buffers_.push_back(zeroBytes(bytes));
        }
    }

    std::span<std::uint8_t> pixels() override { return {pixels_.data_ptr<std::uint8_t>(), pixels_.nbytes()}; }

    std::span<const float> run() override {
        const c10::InferenceMode inference;
        const ThreadLimit oneThread(1);
        valueIn(plan_.slots.front()).copy_(normalise_(pixels_));
        std::vector<float*> sources;
        for (const auto& [step, sourceBuffers, targetBuffer] : plan_.steps) {
            sources.clear();
            for (const std::size_t buffer : sourceBuffers) {
                sources.push_back(startOf(buffer));
            }
            step.run(stream_, sources, startOf(targetBuffer), static_cast<std::byte*>(scratch_.data_ptr()));
        }
        // An image at a time, in memory of its own: MKL rounds a row by its place in the matrix and its
        // address.
        std::vector<at::Tensor> rows;
        for (const at::Tensor& features : valueIn(plan_.slots.back()).flatten(1).split(1)) {
            rows.push_back(forwardHead(model_, features.clone()).rows());
        }
        rows_ = at::cat(rows);
        return {rows_.const_data_ptr<float>(), static_cast<std::size_t>(rows_.numel())};
    }

private:
    float* startOf(std::size_t buffer) const { return static_cast<float*>(buffers_[buffer].data_ptr()); }
    at::Tensor valueIn(const OneDnnPlan::Placement& slot) const {
        return viewOf(startOf(slot.buffer), slot.dims);
    }

    const OneDnnPlan& plan_;
    const NativeModel& model_;
    const Normaliser& normalise_;
    dnnl::stream stream_;
    at::Tensor scratch_;
    at::Tensor pixels_;
    std::vector<at::Tensor> buffers_;
    at::Tensor rows_;
};

class OneDnnExecutor final : public Executor {
public:
    OneDnnExecutor(NativeModel folded, const Preprocessing& preprocessing, ByteCodings codings)
        : model_(std::move(folded)), codings_(std::move(codings)),
          normalise_(preprocessing, model_.network.inputChannels, c10::kCPU), size_(preprocessing.size),
          batch_(std::getenv("Q_BATCH") ? std::atoi(std::getenv("Q_BATCH")) : cpuBatchSize(size_)),
          plan_(model_, batch_, size_, codings_) {}

    std::size_t batchSize() const override { return batch_; }
    std::unique_ptr<Lane> openLane() override {
        return std::make_unique<OneDnnLane>(plan_, model_, normalise_);
    }
    std::unique_ptr<Lane> openSingleLane() override {
        std::call_once(singlePlanMade_, [this] { singlePlan_.emplace(model_, 1, size_, codings_); });
        return std::make_unique<OneDnnLane>(*singlePlan_, model_, normalise_);
    }

private:
    NativeModel model_;
    ByteCodings codings_;
    Normaliser normalise_;
    PixelSize size_;
    std::size_t batch_;
    OneDnnPlan plan_;
    std::once_flag singlePlanMade_;
    std::optional<OneDnnPlan> singlePlan_;
};

} // namespace

std::unique_ptr<Executor> makeOneDnnExecutor(NativeModel folded, const Preprocessing& preprocessing,
                                             ByteCodings codings) {
    return std::make_unique<OneDnnExecutor>(std::move(folded), preprocessing, std::move(codings));
}

} // namespace oodscope
