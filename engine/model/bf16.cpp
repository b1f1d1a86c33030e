#include "model/bf16.h"

#include "model/eager.h"

namespace oodscope {

TensorProgram bf16ProgramOf(const NativeModel& folded, c10::Device device) {
    NativeModel body = folded;
    const auto narrow = [&](const std::string& name) {
        at::Tensor& tensor = body.weights.at(name);
        // Tensor cores want channels-last.
        tensor = (tensor.dim() == 4 ? tensor.contiguous(at::MemoryFormat::ChannelsLast) : tensor)
                     .to(at::kBFloat16);
    };
    // A BatchNorm takes bfloat16 values with fp32 statistics.
    for (const Layer& layer : body.network.layers) {
        if (const auto* convolution = std::get_if<Convolution>(&layer)) {
            narrow(convolution->weight());
            narrow(convolution->bias());
        } else if (const auto* norm = std::get_if<LayerNorm>(&layer)) {
            narrow(norm->norm.name + ".weight");
            narrow(norm->norm.name + ".bias");
        }
    }
    auto run = [body = std::move(body), folded](const at::Tensor& input) {
        const at::Tensor features =
            forwardLayers(body, input.to(at::kBFloat16).contiguous(at::MemoryFormat::ChannelsLast), 0,
                          body.network.layers.size(), Mode::Inference);
        return forwardHead(folded, features.flatten(1).to(at::kFloat)).rows();
    };
    return {.run = std::move(run), .device = device, .inputChannels = folded.network.inputChannels};
}

} // namespace oodscope
