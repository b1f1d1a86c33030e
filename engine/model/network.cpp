#include "model/network.h"

#include "core/error.h"

#include <algorithm>

namespace oodscope {
namespace {

struct InputLister {
    std::vector<Slot> operator()(const Convolution& layer) const {
        return layer.add ? std::vector{layer.input, *layer.add} : std::vector{layer.input};
    }
    std::vector<Slot> operator()(const Concatenation& layer) const { return layer.inputs; }
    std::vector<Slot> operator()(const Product& layer) const { return {layer.input, layer.factor}; }
    std::vector<Slot> operator()(const auto& layer) const { return {layer.input}; }
};

} // namespace

Sweep sweepAlong(std::int64_t length, std::int64_t kernel, std::int64_t stride, Padding padding) {
    std::int64_t total = padding == Padding::Centred ? kernel / 2 * 2 : 0;
    if (padding == Padding::Same) {
        total = std::max<std::int64_t>(0, (length - 1) / stride * stride + kernel - length);
    }
    if (length + total < kernel) {
        throw InputError("cannot take images this small. Choose a larger input size.");
    }
    return {total / 2, total - total / 2, (length + total - kernel) / stride + 1};
}

std::vector<Slot> inputsOf(const Layer& layer) {
    return std::visit(InputLister{}, layer);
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
            .decomposed = isDeConf(head.kind),
            .hasUnknown = head.kind == HeadKind::Proser};
}

std::vector<std::size_t> Network::lastReaders() const {
    std::vector<std::size_t> last(layers.size() + 1, layers.size());
    for (std::size_t index = 0; index < layers.size(); ++index) {
        for (const Slot input : inputsOf(layers[index])) {
            last[input] = index;
        }
    }
    return last;
}

} // namespace oodscope
