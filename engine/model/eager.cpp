#include "model/eager.h"

#include "model/heads.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/softplus.h>

namespace oodscope {
namespace {

constexpr double smallestDivisor = 1e-6;
constexpr double smallestLength = 1e-12;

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
    default: {
        const LinearLayer layer = linearLayerOf(model);
        return at::linear(features, layer.weight, layer.bias);
    }
    }
}

at::Tensor divisor(const Weights& weights, const at::Tensor& features, Mode mode) {
    const std::string name = divisorLinear;
    const at::Tensor sum = at::linear(features, weights.at(name + ".weight"), weights.at(name + ".bias"));
    return runLayer(BatchNorm{.norm = Norm{divisorNorm}, .activation = Activation::Sigmoid}, {&sum, 1},
                    weights, mode)
        .clamp_min(smallestDivisor);
}

// Zhou et al., "Learning Placeholders for Open-Set Recognition", CVPR 2021.
at::Tensor largestPlaceholder(const Weights& weights, const at::Tensor& features) {
    const std::string name = placeholderLayer;
    return at::linear(features, weights.at(name + ".weight"), weights.at(name + ".bias"))
        .amax(1, /*keepdim=*/true);
}

// Sensoy et al., "Evidential Deep Learning to Quantify Classification Uncertainty", NeurIPS 2018.
at::Tensor evidenceOf(const at::Tensor& sums, EvidenceFunction function) {
    constexpr double largestExponent = 10;
    return function == EvidenceFunction::Softplus ? at::softplus(sums)
           : function == EvidenceFunction::Relu   ? sums.relu()
                                                  : sums.clamp_max(largestExponent).exp();
}

} // namespace

at::Tensor BatchOutputs::rows() const {
    std::vector<at::Tensor> parts{logits.size(1) == 1 ? at::constant_pad_nd(logits, {1, 0}) : logits};
    for (const at::Tensor& part : {features, h, g, unknown}) {
        if (part.defined()) {
            parts.push_back(part);
        }
    }
    return at::cat(parts, 1).to(at::kFloat).contiguous();
}

BatchOutputs forward(const NativeModel& model, const at::Tensor& input, Mode mode) {
    return forwardHead(model, forwardLayers(model, input, 0, model.network.layers.size(), mode).flatten(1),
                       mode);
}

at::Tensor forwardLayers(const NativeModel& model, const at::Tensor& value, Slot first, Slot end, Mode mode,
                         const SlotObserver& observe) {
    const std::vector<std::size_t> lastReaders = model.network.lastReaders();
    std::vector<at::Tensor> slots(first);
    slots.push_back(value);
    for (std::size_t index = first; index < end; ++index) {
        const Layer& layer = model.network.layers[index];
        std::vector<at::Tensor> inputs;
        for (const Slot slot : inputsOf(layer)) {
            inputs.push_back(slots[slot]);
        }
        for (const Slot slot : inputsOf(layer)) {
            if (lastReaders[slot] == index) {
                slots[slot].reset();
            }
        }
        slots.push_back(runLayer(layer, inputs, model.weights, mode));
        if (observe) {
            observe(index + 1, slots.back());
        }
    }
    return slots.back();
}

BatchOutputs forwardHead(const NativeModel& model, const at::Tensor& features, Mode mode) {
    if (model.network.head.classes == 0) {
        return {.logits = features.narrow(1, 0, 0), .features = features};
    }
    const at::Tensor h = dividend(model, features);
    switch (model.network.head.kind) {
    case HeadKind::Linear:
        return {.logits = h, .features = features};
    case HeadKind::Proser:
        return {.logits = h, .features = features, .unknown = largestPlaceholder(model.weights, features)};
    case HeadKind::Evidential:
        // log α, whose softmax is the Dirichlet's mean.
        return {.logits = evidenceOf(h, model.network.head.evidence).log1p(), .features = features};
    default:
        const at::Tensor g = divisor(model.weights, features, mode);
        return {.logits = h.div(g), .features = features, .h = h, .g = g};
    }
}

} // namespace oodscope
