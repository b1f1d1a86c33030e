#include "model/detector/executor.h"

#include "core/error.h"
#include "model/normaliser.h"
#include "model/torch_error.h"

#include <ATen/ops/zeros.h>
#include <c10/core/InferenceMode.h>

#include <semaphore>

namespace oodscope {
namespace {

class DetectorExecutor final : public Executor {
public:
    DetectorExecutor(DetectorProgram program, const Preprocessing& preprocessing)
        : program_(std::move(program)), normalise_(preprocessing, Picture::channels, program_.device),
          size_(preprocessing.size), turns_(program_.device.is_cpu() ? Turns::max() : 2) {}

    std::size_t batchSize() const override { return 1; }
    std::unique_ptr<Lane> openLane() override { return std::make_unique<DetectorLane>(*this); }
    std::unique_ptr<Lane> openSingleLane() override { return openLane(); }

private:
    using Turns = std::counting_semaphore<1 << 16>;

    class DetectorLane final : public Lane {
    public:
        explicit DetectorLane(DetectorExecutor& owner) : owner_(owner), run_(owner.program_.open()) {
            expect(owner.size_, owner.size_);
        }

        void expect(PixelSize input, PixelSize picture) override {
            pixels_ = at::zeros({1, input.height, input.width, Picture::channels}, at::kByte);
            picture_ = picture;
        }
        void stopOn(const std::stop_token& stop) override { stop_ = stop; }
        std::span<std::uint8_t> pixels() override {
            return {pixels_.data_ptr<std::uint8_t>(), pixels_.nbytes()};
        }

        std::span<const float> run() override {
            const c10::InferenceMode inference;
            const DetectorProgram& program = owner_.program_;
            owner_.turns_.acquire();
            const auto release = [](Turns* turns) { turns->release(); };
            const std::unique_ptr<Turns, decltype(release)> turn(&owner_.turns_, release);
            try {
                row_ = run_(owner_.normalise_(pixels_.to(program.device)), stop_).cpu().contiguous();
            } catch (const c10::Error& error) {
                if (!program.device.is_cpu() && isOutOfMemory(error)) {
                    throw DeviceOutOfMemory();
                }
                throw;
            }
            const std::span row(row_.data_ptr<float>(), static_cast<std::size_t>(row_.numel()));
            if (row.size() != program.layout.rowWidth()) {
                throw std::runtime_error("its number of boxes depends on the image");
            }
            row[program.layout.features] = static_cast<float>(picture_.width);
            row[program.layout.features + 1] = static_cast<float>(picture_.height);
            return row;
        }

    private:
        DetectorExecutor& owner_;
        DetectorProgram::Run run_;
        std::stop_token stop_;
        PixelSize picture_;
        at::Tensor pixels_;
        at::Tensor row_;
    };

    DetectorProgram program_;
    Normaliser normalise_;
    PixelSize size_;
    Turns turns_; ///< A GPU holds the activations of two images at most, however many threads decode.
};

} // namespace

std::unique_ptr<Executor> makeDetectorExecutor(DetectorProgram program, const Preprocessing& preprocessing) {
    if (preprocessing.resize != Resize::Within && preprocessing.resize != Resize::Stretch) {
        throw InputError(
            "is a detector, whose boxes refer to the whole image. Resize with within or stretch.");
    }
    return std::make_unique<DetectorExecutor>(std::move(program), preprocessing);
}

} // namespace oodscope
