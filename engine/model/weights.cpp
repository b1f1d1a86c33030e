#include "model/weights.h"

#include "core/error.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/randn.h>
#include <ATen/ops/zeros.h>
#include <c10/util/accumulate.h>

#include <cmath>

namespace oodscope {
namespace {

void fold(Convolution& layer, Weights& weights) {
    at::Tensor& kernel = weights.at(layer.weight());
    at::Tensor bias = layer.hasBias ? weights.at(layer.bias()) : at::zeros({kernel.size(0)});
    Shape byOutput(kernel.dim(), 1);
    byOutput.front() = -1;
    const auto multiply = [&](const at::Tensor& scale) {
        kernel = kernel.mul(scale.to(at::kFloat).view(byOutput));
        bias = bias.mul(scale.flatten());
    };
    if (!layer.norm.name.empty()) {
        const Affine norm = affineOf(weights, layer.norm);
        multiply(norm.scale);
        bias = bias.add(norm.shift);
    }
    if (!layer.scale.empty()) {
        multiply(weights.at(layer.scale));
    }
    weights[layer.bias()] = bias.to(at::kFloat);
    layer.hasBias = true;
    layer.norm = {};
    layer.scale.clear();
}

} // namespace

void requireFinite(const Weights& weights) {
    for (const auto& [name, tensor] : weights) {
        if (!std::isfinite(tensor.sum().item<double>())) {
            throw InputError("has NaN or infinite values in " + name +
                             ", as after training that diverged. Use an earlier checkpoint.");
        }
    }
}

Weights initialWeights(const Network& network, std::uint64_t seed) {
    const at::Generator generator = at::detail::createCPUGenerator(seed);
    Weights weights;
    for (const auto& [name, declared] : network.tensors) {
        switch (declared.use) {
        case TensorUse::Kernel:
        case TensorUse::Dividend: {
            const auto fanIn = c10::multiply_integers(declared.shape) / declared.shape.front();
            const bool isBias = declared.shape.size() == 1;
            weights[name] =
                isBias
                    ? at::zeros(declared.shape)
                    : at::randn(declared.shape, generator).mul_(std::sqrt(2.0 / static_cast<double>(fanIn)));
            break;
        }
        case TensorUse::Embedding:
            weights[name] = at::randn(declared.shape, generator).mul_(0.02);
            break;
        case TensorUse::Scale:
        case TensorUse::RunningVariance:
            weights[name] = at::ones(declared.shape);
            break;
        case TensorUse::Shift:
        case TensorUse::RunningMean:
            weights[name] = at::zeros(declared.shape);
            break;
        }
    }
    return weights;
}

Affine affineOf(const Weights& weights, const Norm& norm) {
    const auto part = [&](const char* name) { return weights.at(norm.name + name).to(at::kDouble); };
    const at::Tensor scale = part(".weight").div(part(".running_var").add(norm.epsilon).sqrt());
    return {scale, part(".bias").sub(part(".running_mean").mul(scale))};
}

LinearLayer linearLayerOf(const NativeModel& model) {
    const Head& head = model.network.head;
    const auto part = [&](const std::string& name) { return model.weights.at(name); };
    if (head.twin.empty()) {
        return {part(head.name + ".weight"), head.hasBias ? part(head.name + ".bias") : at::Tensor()};
    }
    return {at::cat({part(head.name + ".weight"), part(head.twin + ".weight")}, 1).div(2),
            part(head.name + ".bias").add(part(head.twin + ".bias")).div(2)};
}

NativeModel withNormsFolded(NativeModel model) {
    for (Layer& layer : model.network.layers) {
        if (auto* convolution = std::get_if<Convolution>(&layer)) {
            fold(*convolution, model.weights);
        }
    }
    return model;
}

std::size_t countParameters(const Network& network) {
    std::size_t count = 0;
    for (const auto& [name, declared] : network.tensors) {
        if (declared.use != TensorUse::RunningMean && declared.use != TensorUse::RunningVariance) {
            count += static_cast<std::size_t>(c10::multiply_integers(declared.shape));
        }
    }
    return count;
}

} // namespace oodscope
