#include "model/native_executor.h"

#include "model/aten_executor.h"
#include "model/eager.h"
#include "model/first_norm.h"
#include "model/last_layer.h"
#include "model/onednn/executor.h"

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
#ifdef OODSCOPE_WITH_ONEDNN
    if (device.is_cpu()) {
        runnable.executor = makeOneDnnExecutor(folded, preprocessing);
        return runnable;
    }
#endif
    runnable.executor = makeAtenExecutor(*runnable.program, preprocessing);
    return runnable;
}

} // namespace oodscope
