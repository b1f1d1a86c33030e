#include "model/network.h"

namespace oodscope {

Slot Network::append(Layer layer) {
    layers.push_back(std::move(layer));
    return layers.size();
}

void Network::declareNorm(const std::string& name, std::int64_t channels) {
    tensors[name + ".weight"] = {{channels}, TensorUse::Scale};
    tensors[name + ".bias"] = {{channels}, TensorUse::Shift};
    tensors[name + ".running_mean"] = {{channels}, TensorUse::RunningMean};
    tensors[name + ".running_var"] = {{channels}, TensorUse::RunningVariance};
}

OutputLayout Network::layout() const {
    return {.classes = classesFromOutputs(static_cast<std::size_t>(head.classes)),
            .features = static_cast<std::size_t>(head.features),
            .decomposed = head.kind != HeadKind::Linear};
}

std::vector<std::size_t> Network::lastReaders() const {
    std::vector<std::size_t> last(layers.size() + 1, layers.size());
    for (std::size_t index = 0; index < layers.size(); ++index) {
        last[std::visit([](const auto& layer) { return layer.input; }, layers[index])] = index;
        if (const auto* convolution = std::get_if<Convolution>(&layers[index]);
            convolution && convolution->add) {
            last[*convolution->add] = index;
        }
    }
    return last;
}

} // namespace oodscope
