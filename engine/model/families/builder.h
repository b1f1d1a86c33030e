#pragma once

#include "model/network.h"

namespace oodscope {

/// A value in a network that is being built.
struct Flow {
    Slot slot = 0;
    std::int64_t channels = 0;
};

/// Appends layers to a network, and declares the tensors that they need. It fills in each layer's input.
class Builder {
public:
    explicit Builder(std::int64_t inputChannels) { network.inputChannels = inputChannels; }

    Flow input() const { return {0, network.inputChannels}; }

    Flow convolve(Flow input, std::int64_t width, std::int64_t side, Convolution layer);
    /// With a bias, and a kernel stored as a matrix.
    Flow linear(Flow input, std::int64_t width, Convolution layer);
    Flow batchNorm(Flow input, const std::string& name, Activation activation);
    Flow layerNorm(Flow input, const std::string& name, double epsilon);
    Flow concatenate(const std::vector<Flow>& inputs);

    /// For a layer that declares nothing. `width` is needed when it changes the channel count.
    template <typename Plain>
    Flow apply(Flow input, Plain layer, std::optional<std::int64_t> width = {}) {
        layer.input = input.slot;
        return append(std::move(layer), width.value_or(input.channels));
    }

    /// For a linear layer that has no bias.
    Flow withKernel(Flow input, const Shape& kernel, Convolution layer);

    Network network;

private:
    Flow append(Layer layer, std::int64_t width);
};

} // namespace oodscope
