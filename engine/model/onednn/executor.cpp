#include "model/onednn/executor.h"

#include "model/aten_executor.h"
#include "model/eager.h"
#include "model/normaliser.h"
#include "model/onednn/plan_runner.h"
#include "model/threads.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/zeros.h>
#include <c10/core/InferenceMode.h>

#include <mutex>

namespace oodscope {
namespace {

class OneDnnLane final : public Lane {
public:
    OneDnnLane(const OneDnnPlan& plan, const NativeModel& model, const Normaliser& normalise)
        : plan_(plan), model_(model), normalise_(normalise) {
        const auto& input = plan.slots.front().dims;
        pixels_ = at::zeros({input[0], input[2], input[3], Picture::channels}, at::kByte);
    }

    std::span<std::uint8_t> pixels() override { return {pixels_.data_ptr<std::uint8_t>(), pixels_.nbytes()}; }

    std::span<const float> run() override {
        const c10::InferenceMode inference;
        const ThreadLimit oneThread(1);
        // An image at a time, in memory of its own: MKL rounds a row by its place in the matrix and its
        // address.
        std::vector<at::Tensor> rows;
        for (const at::Tensor& features : runner_.run(plan_, normalise_(pixels_)).flatten(1).split(1)) {
            rows.push_back(forwardHead(model_, features.clone()).rows());
        }
        rows_ = at::cat(rows);
        return {rows_.const_data_ptr<float>(), static_cast<std::size_t>(rows_.numel())};
    }

private:
    const OneDnnPlan& plan_;
    const NativeModel& model_;
    const Normaliser& normalise_;
    PlanRunner runner_;
    at::Tensor pixels_;
    at::Tensor rows_;
};

class OneDnnExecutor final : public Executor {
public:
    OneDnnExecutor(NativeModel folded, const Preprocessing& preprocessing, ByteCodings codings)
        : model_(std::move(folded)), codings_(std::move(codings)),
          normalise_(preprocessing, model_.network.inputChannels, c10::kCPU), size_(preprocessing.size),
          batch_(cpuBatchSize(size_)), plan_(model_, batch_, size_, codings_) {}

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
