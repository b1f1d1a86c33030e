#include "model/weights.h"

#include "core/error.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/randn.h>
#include <ATen/ops/zeros.h>
#include <c10/util/accumulate.h>

#include <cmath>

namespace oodscope {

void requireExactFit(const Network& network, const Weights& weights) {
    for (const auto& [name, declared] : network.tensors) {
        const auto found = weights.find(name);
        if (found == weights.end()) {
            throw InputError("the tensor " + name + " is missing");
        }
        if (found->second.sizes() != at::IntArrayRef(declared.shape)) {
            throw InputError(c10::str("the tensor ", name, " has the shape ", found->second.sizes(),
                                      " in place of ", at::IntArrayRef(declared.shape)));
        }
    }
    for (const auto& [name, tensor] : weights) {
        if (!network.tensors.contains(name)) {
            throw InputError("the tensor " + name + " has no place in it");
        }
    }
}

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
            weights[name] =
                at::randn(declared.shape, generator).mul_(std::sqrt(2.0 / static_cast<double>(fanIn)));
            break;
        }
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

NativeModel withNormsFolded(NativeModel model) {
    for (Layer& layer : model.network.layers) {
        auto* convolution = std::get_if<Convolution>(&layer);
        if (convolution == nullptr || convolution->norm.empty()) {
            continue;
        }
        const auto take = [&](const char* part) {
            return model.weights.extract(convolution->norm + part).mapped().to(at::kDouble);
        };
        const at::Tensor scale = take(".weight").div(take(".running_var").add(Network::normEpsilon).sqrt());
        at::Tensor& kernel = model.weights.at(convolution->name + ".weight");
        kernel = kernel.mul(scale.to(at::kFloat).view({-1, 1, 1, 1}));
        model.weights[convolution->name + ".bias"] =
            take(".bias").sub(take(".running_mean").mul(scale)).to(at::kFloat);
        convolution->norm.clear();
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
