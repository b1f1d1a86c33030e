#include "model/aten_executor.h"

#include "model/gpu_queue.h"
#include "model/normaliser.h"

#include <ATen/DeviceAccelerator.h>
#include <ATen/ops/zeros.h>
#include <c10/core/InferenceMode.h>

#include <algorithm>
#include <bit>

namespace oodscope {
namespace {

/// Two images of 224 px for each GiB, which is a small share of it for a ResNet-50. It goes by all the memory
/// and not by what is free, so that one GPU always rounds alike. Beyond 64, lanes would only wait longer to
/// be filled.
std::size_t gpuBatchSize(PixelSize size, c10::Device device) {
    const std::size_t gibibytes = at::accelerator::getMemoryInfo(device.index()).second >> 30;
    const std::size_t at224 = std::clamp<std::size_t>(std::bit_ceil(2 * gibibytes), 8, 64);
    return std::clamp<std::size_t>(at224 * 224 * 224 / size.area(), 1, 8 * at224);
}

class AtenExecutor final : public Executor {
public:
    AtenExecutor(TensorProgram program, const Preprocessing& preprocessing)
        : program_(std::move(program)), normalise_(preprocessing, program_.inputChannels, program_.device),
          size_(preprocessing.size) {
        const bool onCpu = program_.device.is_cpu();
        batch_ = program_.fixedBatch > 0 ? program_.fixedBatch
                 : onCpu                 ? cpuBatchSize(size_)
                                         : gpuBatchSize(size_, program_.device);
        if (!onCpu) {
            gpu_ = std::make_unique<GpuQueue>(
                program_.device,
                [this](const at::Tensor& pixels) { return program_.run(normalise_(pixels)); }, batch_,
                std::max<std::size_t>(program_.fixedBatch, 1));
        }
    }

    std::size_t batchSize() const override { return batch_; }
    std::unique_ptr<Lane> openLane() override { return std::make_unique<AtenLane>(*this, batch_); }
    std::unique_ptr<Lane> openSingleLane() override {
        return std::make_unique<AtenLane>(*this, std::max<std::size_t>(program_.fixedBatch, 1));
    }

private:
    class AtenLane final : public Lane {
    public:
        AtenLane(AtenExecutor& owner, std::size_t batch)
            : owner_(owner), pixels_(at::zeros({static_cast<std::int64_t>(batch), owner.size_.height,
                                                owner.size_.width, Picture::channels},
                                               at::dtype(at::kByte).pinned_memory(owner.gpu_ != nullptr))) {}

        std::span<std::uint8_t> pixels() override {
            return {pixels_.data_ptr<std::uint8_t>(), pixels_.nbytes()};
        }

        std::span<const float> run() override {
            const c10::InferenceMode inference;
            rows_ = owner_.gpu_ ? owner_.gpu_->run(pixels_) : owner_.program_.run(owner_.normalise_(pixels_));
            return {rows_.const_data_ptr<float>(), static_cast<std::size_t>(rows_.numel())};
        }

    private:
        AtenExecutor& owner_;
        at::Tensor pixels_;
        at::Tensor rows_;
    };

    TensorProgram program_;
    Normaliser normalise_;
    PixelSize size_;
    std::size_t batch_ = 1;
    std::unique_ptr<GpuQueue> gpu_;
};

} // namespace

std::size_t cpuBatchSize(PixelSize size) {
    constexpr std::size_t pixelsInBatch = std::size_t{4} * 224 * 224;
    return std::clamp<std::size_t>(pixelsInBatch / size.area(), 1, 8);
}

std::unique_ptr<Executor> makeAtenExecutor(TensorProgram program, const Preprocessing& preprocessing) {
    return std::make_unique<AtenExecutor>(std::move(program), preprocessing);
}

} // namespace oodscope
