#include "model/eager.h"

#include "model/heads.h"

#include <ATen/ops/batch_norm.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/max_pool2d.h>

namespace oodscope {
namespace {

constexpr double smallestDivisor = 1e-6;
constexpr double smallestLength = 1e-12;
constexpr double normMomentum = 0.1;

at::Tensor optionalTensor(const Weights& weights, const std::string& name) {
    const auto found = weights.find(name);
    return found == weights.end() ? at::Tensor() : found->second;
}

at::Tensor normalise(const Weights& weights, const std::string& name, const at::Tensor& x, Mode mode) {
    return at::batch_norm(x, weights.at(name + ".weight"), weights.at(name + ".bias"),
                          weights.at(name + ".running_mean"), weights.at(name + ".running_var"),
                          mode == Mode::Training, normMomentum, Network::normEpsilon,
                          /*cudnn_enabled=*/true);
}

at::Tensor linear(const Weights& weights, const std::string& name, const at::Tensor& x) {
    return at::linear(x, weights.at(name + ".weight"), optionalTensor(weights, name + ".bias"));
}

at::Tensor unitRows(const at::Tensor& x) {
    return x.div(x.norm(2, 1, /*keepdim=*/true).clamp_min(smallestLength));
}

// Hsu et al., "Generalized ODIN", CVPR 2020.
at::Tensor dividend(const NativeModel& model, const at::Tensor& features) {
    const Head& head = model.network.head;
    const at::Tensor& classRows = model.weights.at(head.name + ".weight");
    switch (head.kind) {
    case HeadKind::DeConfC:
        return at::linear(unitRows(features), unitRows(classRows));
    case HeadKind::DeConfE: {
        // Expanded, so that no images × classes × features array is made; in double, since the terms cancel.
        const at::Tensor f = features.to(at::kDouble);
        const at::Tensor w = classRows.to(at::kDouble);
        return at::linear(f, w).mul(2).sub(f.square().sum(1, true)).sub(w.square().sum(1)).to(at::kFloat);
    }
    default:
        return linear(model.weights, head.name, features);
    }
}

struct LayerRunner {
    const Weights& weights;
    const std::vector<at::Tensor>& slots;
    Mode mode;

    at::Tensor operator()(const Convolution& layer) const {
        const at::Tensor& kernel = weights.at(layer.name + ".weight");
        at::Tensor x = at::conv2d(slots[layer.input], kernel, optionalTensor(weights, layer.name + ".bias"),
                                  layer.stride, kernel.size(2) / 2, /*dilation=*/1, layer.groups);
        if (!layer.norm.empty()) {
            x = normalise(weights, layer.norm, x, mode);
        }
        if (layer.add) {
            x.add_(slots[*layer.add]);
        }
        return layer.relu ? x.relu_() : x;
    }

    at::Tensor operator()(const MaxPool& layer) const {
        return at::max_pool2d(slots[layer.input], MaxPool::kernel, MaxPool::stride, MaxPool::padding);
    }

    at::Tensor operator()(const PaddedShortcut& layer) const {
        const at::Tensor sparse =
            slots[layer.input].slice(2, 0, {}, layer.stride).slice(3, 0, {}, layer.stride);
        return at::constant_pad_nd(sparse, {0, 0, 0, 0, layer.zerosEachSide, layer.zerosEachSide});
    }
};

} // namespace

at::Tensor BatchOutputs::rows() const {
    std::vector<at::Tensor> parts{logits.size(1) == 1 ? at::constant_pad_nd(logits, {1, 0}) : logits};
    for (const at::Tensor& part : {features, h, g}) {
        if (part.defined()) {
            parts.push_back(part);
        }
    }
    return at::cat(parts, 1).to(at::kFloat).contiguous();
}

BatchOutputs forward(const NativeModel& model, const at::Tensor& input, Mode mode) {
    const std::vector<std::size_t> lastReaders = model.network.lastReaders();
    std::vector<at::Tensor> slots{input};
    for (std::size_t index = 0; index < model.network.layers.size(); ++index) {
        slots.push_back(std::visit(LayerRunner{model.weights, slots, mode}, model.network.layers[index]));
        for (Slot slot = 0; slot <= index; ++slot) {
            if (lastReaders[slot] == index) {
                slots[slot].reset();
            }
        }
    }
    return forwardHead(model, slots.back().mean({2, 3}), mode);
}

BatchOutputs forwardHead(const NativeModel& model, const at::Tensor& features, Mode mode) {
    const at::Tensor h = dividend(model, features);
    if (model.network.head.kind == HeadKind::Linear) {
        return {.logits = h, .features = features};
    }
    const at::Tensor g =
        normalise(model.weights, divisorNorm, linear(model.weights, divisorLinear, features), mode)
            .sigmoid()
            .clamp_min(smallestDivisor);
    return {.logits = h.div(g), .features = features, .h = h, .g = g};
}

} // namespace oodscope
