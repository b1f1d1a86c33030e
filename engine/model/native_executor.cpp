#include "model/native_executor.h"

#include "model/aten_executor.h"
#include "model/eager.h"
#include "model/onednn/executor.h"

namespace oodscope {

std::unique_ptr<Executor> makeExecutor(const NativeModel& model, const Preprocessing& preprocessing,
                                       c10::Device device) {
    NativeModel folded = withNormsFolded(model);
#ifdef OODSCOPE_WITH_ONEDNN
    if (device.is_cpu()) {
        return makeOneDnnExecutor(std::move(folded), preprocessing);
    }
#endif
    // On a GPU channels-last is meant for tensor cores, which true fp32 does not use.
    const auto format = device.is_cpu() ? at::MemoryFormat::ChannelsLast : at::MemoryFormat::Contiguous;
    for (auto& [name, tensor] : folded.weights) {
        tensor = (tensor.dim() == 4 ? tensor.contiguous(format) : tensor).to(device);
    }
    auto run = [placed = std::move(folded), format](const at::Tensor& input) {
        return forward(placed, input.contiguous(format)).rows();
    };
    return makeAtenExecutor(
        {.run = std::move(run), .device = device, .inputChannels = model.network.inputChannels},
        preprocessing);
}

} // namespace oodscope
