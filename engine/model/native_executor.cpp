#include "model/native_executor.h"

#include "model/aten_executor.h"
#include "model/bf16.h"
#include "model/eager.h"
#include "model/first_norm.h"
#include "model/last_layer.h"
#include "model/precisions.h"
#ifdef OODSCOPE_WITH_ONEDNN
#include "model/onednn/executor.h"
#include "model/onednn/int8.h"
#endif
#include "model/int8_ranges.h"

namespace oodscope {
namespace {

// On a GPU channels-last is meant for tensor cores, which true fp32 does not use.
at::MemoryFormat formatOn(c10::Device device) {
    return device.is_cpu() ? at::MemoryFormat::ChannelsLast : at::MemoryFormat::Contiguous;
}

NativeModel placedOn(c10::Device device, NativeModel model) {
    for (auto& [name, tensor] : model.weights) {
        tensor = (tensor.dim() == 4 ? tensor.contiguous(formatOn(device)) : tensor).to(device);
    }
    return model;
}

TensorProgram programOf(const NativeModel& placed, c10::Device device) {
    auto run = [placed, format = formatOn(device)](const at::Tensor& input) {
        return forward(placed, input.contiguous(format)).rows();
    };
    return {.run = std::move(run), .device = device, .inputChannels = placed.network.inputChannels};
}

class NativePrecisions final : public Precisions {
public:
    NativePrecisions(NativeModel folded, const Preprocessing& preprocessing, c10::Device device)
        : folded_(std::move(folded)), preprocessing_(preprocessing), device_(device) {}

    std::string obstacleTo(NumberFormat format) const override {
        if (format == NumberFormat::Bf16 && device_.is_cpu()) {
            return "bf16 needs a CUDA GPU, and the model runs on the CPU. There, the faster choice is int8.";
        }
        if (format != NumberFormat::Int8) {
            return {};
        }
        if (!device_.is_cpu()) {
            return "int8 runs on the CPU. On a GPU, the faster choice is bf16.";
        }
#ifdef OODSCOPE_WITH_ONEDNN
        return hasByteProducts() ? ""
                                 : "int8 needs a processor with VNNI instructions, and this one has none.";
#else
        return "int8 needs a build with oneDNN.";
#endif
    }

    std::unique_ptr<Executor> observer() const override {
        return makeAtenExecutor(
            {.run = [folded = folded_](const at::Tensor& input) { return observeRanges(folded, input); },
             .inputChannels = folded_.network.inputChannels},
            preprocessing_);
    }

    std::vector<float> rangesFrom(std::span<const std::vector<float>> observed) const override {
        return joinRanges(observed);
    }

    std::unique_ptr<Executor> executorIn(NumberFormat format,
                                         [[maybe_unused]] std::span<const float> ranges) const override {
        if (format == NumberFormat::Bf16) {
            return makeAtenExecutor(bf16ProgramOf(folded_, device_), preprocessing_);
        }
#ifdef OODSCOPE_WITH_ONEDNN
        if (device_.is_cpu()) {
            return makeOneDnnExecutor(folded_, preprocessing_,
                                      format == NumberFormat::Int8 ? codingsFrom(folded_, ranges)
                                                                   : ByteCodings());
        }
#endif
        return makeAtenExecutor(programOf(folded_, device_), preprocessing_);
    }

private:
    NativeModel folded_;
    Preprocessing preprocessing_;
    c10::Device device_;
};

} // namespace

Runnable makeRunnable(const NativeModel& model, const Preprocessing& preprocessing, c10::Device device) {
    // The program and the executor share its tensors.
    const NativeModel folded = placedOn(device, withNormsFolded(model));
    Runnable runnable{.program = std::make_shared<const TensorProgram>(programOf(folded, device)),
                      .inputMismatch = firstNormMismatchOf(model)};
    const Head& head = model.network.head;
    if ((head.kind == HeadKind::Linear || head.kind == HeadKind::Proser) && head.classes > 0) {
        const LinearLayer last = linearLayerOf(model);
        runnable.lastLayer = lastLayerOf(last.weight, last.bias);
    }
    runnable.precisions = std::make_shared<const NativePrecisions>(folded, preprocessing, device);
    runnable.executor = runnable.precisions->executorIn(NumberFormat::Fp32, {});
    return runnable;
}

} // namespace oodscope
