#include "model/families/builder.h"

namespace oodscope {

Flow Builder::convolve(Flow input, std::int64_t width, std::int64_t side, Convolution layer) {
    const Shape kernel{width, input.channels / layer.groups, side, side};
    return withKernel(input, kernel, std::move(layer));
}

Flow Builder::linear(Flow input, std::int64_t width, Convolution layer) {
    layer.hasBias = true;
    return withKernel(input, {width, input.channels}, std::move(layer));
}

Flow Builder::withKernel(Flow input, const Shape& kernel, Convolution layer) {
    const std::int64_t width = kernel.front();
    network.tensors[layer.weight()] = {kernel};
    if (layer.hasBias) {
        network.tensors[layer.bias()] = {{width}, TensorUse::Shift};
    }
    if (!layer.norm.name.empty()) {
        network.declareNorm(layer.norm.name, width);
    }
    if (!layer.scale.empty()) {
        network.tensors[layer.scale] = {{width}, TensorUse::Scale};
    }
    return apply(input, std::move(layer), width);
}

Flow Builder::batchNorm(Flow input, const std::string& name, Activation activation) {
    network.declareNorm(name, input.channels);
    return apply(input, BatchNorm{.norm = Norm{name}, .activation = activation});
}

Flow Builder::layerNorm(Flow input, const std::string& name, double epsilon) {
    network.tensors[name + ".weight"] = {{input.channels}, TensorUse::Scale};
    network.tensors[name + ".bias"] = {{input.channels}, TensorUse::Shift};
    return apply(input, LayerNorm{.norm = Norm{name, epsilon}});
}

Flow Builder::concatenate(const std::vector<Flow>& inputs) {
    Concatenation layer;
    std::int64_t width = 0;
    for (const Flow& input : inputs) {
        layer.inputs.push_back(input.slot);
        width += input.channels;
    }
    return append(std::move(layer), width);
}

Flow Builder::append(Layer layer, std::int64_t width) {
    network.layers.push_back(std::move(layer));
    return {network.layers.size(), width};
}

} // namespace oodscope
