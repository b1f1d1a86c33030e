#include "model/onednn/plan.h"

#include "model/eager_layers.h"
#include "model/onednn/attention.h"
#include "model/onednn/int8.h"
#include "model/onednn/winograd.h"
#include "model/threads.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/mul.h>
#include <ATen/ops/zeros.h>

#include <algorithm>

namespace oodscope {
namespace {

using dnnl::memory;
using Placement = OneDnnPlan::Placement;
using Tensors = std::span<const at::Tensor>;

class Compiler {
public:
    Compiler(OneDnnPlan& plan, const NativeModel& model, const ByteCodings& codings, PackedKernels& kernels)
        : plan_(plan), weights_(model.weights), codings_(codings), kernels_(kernels),
          lastReaders_(model.network.lastReaders()) {}

    /// In a buffer whose last tenant is read no more: few buffers keep the activations in the cache.
    Placement place(memory::dims dims) {
        const auto isFree = [&](Slot tenant) { return lastReaders_[tenant] < layerIndex(); };
        const auto buffer =
            static_cast<std::size_t>(std::ranges::find_if(tenants_, isFree) - tenants_.begin());
        if (buffer == tenants_.size()) {
            tenants_.emplace_back();
            plan_.bufferBytes.emplace_back();
        }
        plan_.bufferBytes[buffer] = std::max(plan_.bufferBytes[buffer], descOf(dims).get_size());
        return {std::move(dims), buffer};
    }

    void settle(const Placement& placement) {
        tenants_[placement.buffer] = plan_.slots.size();
        plan_.slots.push_back(placement);
    }

    Placement operator()(const Convolution& layer) {
        const at::Tensor kernel = weights_.at(layer.weight()).contiguous();
        return convolve(layer, kernel.dim() == 2 ? kernel.view({kernel.size(0), -1, 1, 1}) : kernel,
                        weights_.at(layer.bias()), isDense(layer) && codings_.contains(layer.input));
    }

    /// As a depthwise 1×1 convolution, which takes the activation in the same pass at any channel count.
    Placement operator()(const BatchNorm& layer) {
        const Affine norm = affineOf(weights_, layer.norm);
        return convolve({.input = layer.input, .groups = norm.scale.numel(), .activation = layer.activation},
                        norm.scale.to(at::kFloat).view({-1, 1, 1, 1}), norm.shift.to(at::kFloat));
    }

    /// As a 1×1 convolution whose kernel is ones and zeros, which is exact and costs next to nothing.
    Placement operator()(const PaddedShortcut& layer) {
        const memory::dim channels = dimsOf(layer.input)[1];
        const at::Tensor kernel =
            at::constant_pad_nd(at::eye(channels), {0, 0, layer.zerosEachSide, layer.zerosEachSide});
        return convolve({.input = layer.input, .stride = layer.stride}, kernel.view({-1, channels, 1, 1}),
                        at::zeros(kernel.size(0)));
    }

    Placement operator()(const LayerNorm& layer) {
        const memory::dims& dims = dimsOf(layer.input);
        return add(layerNormStep(weights_.at(layer.norm.name + ".weight"),
                                 weights_.at(layer.norm.name + ".bias"), layer.norm.epsilon, dims,
                                 plan_.engine),
                   {layer.input}, place(dims));
    }

    Placement operator()(const MaxPool& layer) {
        return pool(layer.input, dnnl::algorithm::pooling_max,
                    {dimsOf(layer.input), MaxPool::kernel, MaxPool::stride, Padding::Centred});
    }

    Placement operator()(const AveragePool& layer) {
        return pool(layer.input, dnnl::algorithm::pooling_avg_exclude_padding,
                    {dimsOf(layer.input), AveragePool::kernel, AveragePool::stride, layer.padding});
    }

    Placement operator()(const Mean& layer) {
        const memory::dims& dims = dimsOf(layer.input);
        return inAten(
            {layer.input}, place({dims[0], dims[1], 1, 1}),
            [layer](Tensors inputs, at::Tensor& target) { target.copy_(runLayer(layer, inputs, {})); });
    }

    Placement operator()(const Concatenation& layer) {
        memory::dims dims = dimsOf(layer.inputs.front());
        dims[1] = 0;
        for (const Slot input : layer.inputs) {
            dims[1] += dimsOf(input)[1];
        }
        return inAten(layer.inputs, place(dims), [](Tensors inputs, at::Tensor& target) {
            at::cat_out(target, at::TensorList(inputs.data(), inputs.size()), 1);
        });
    }

    Placement operator()(const Product& layer) {
        return inAten({layer.input, layer.factor},
                      isLastRead(layer.input) ? plan_.slots[layer.input] : place(dimsOf(layer.input)),
                      [](Tensors inputs, at::Tensor& target) { at::mul_out(target, inputs[0], inputs[1]); });
    }

    Placement operator()(const Tokens& layer) {
        const memory::dims& dims = dimsOf(layer.input);
        const at::Tensor table = tokenTable(layer, weights_, dims[2], dims[3]);
        return inAten(
            {layer.input}, place({dims[0], dims[1], 1, table.size(0)}),
            [table](Tensors inputs, at::Tensor& target) { target.copy_(tokensFrom(inputs[0], table)); });
    }

    /// An image at a time, since ATen's rounding could depend on its place in the batch or on its address.
    Placement operator()(const SwiGlu& layer) {
        memory::dims dims = dimsOf(layer.input);
        dims[1] /= 2;
        return inAten({layer.input}, place(dims), [layer](Tensors inputs, at::Tensor& target) {
            constexpr std::int64_t floatsInCacheLine = 16;
            for (std::int64_t index = 0; index < target.size(0); ++index) {
                const at::Tensor view = inputs[0].narrow(0, index, 1);
                const at::Tensor image = view.numel() % floatsInCacheLine == 0 ? view : view.clone();
                target.narrow(0, index, 1).copy_(runLayer(layer, {&image, 1}, {}));
            }
        });
    }

    Placement operator()(const Attention& layer) {
        const memory::dims& dims = dimsOf(layer.input);
        return add(attentionStep(dims, layer.heads, plan_.engine), {layer.input},
                   place({dims[0], dims[1] / 3, dims[2], dims[3]}));
    }

private:
    Placement convolve(const Convolution& layer, const at::Tensor& kernel, const at::Tensor& bias,
                       bool inInt8 = false) {
        const Window window(dimsOf(layer.input), kernel.size(2), layer.stride, layer.padding);
        const memory::dims dims = window.output(kernel.size(0));
        TORCH_CHECK(!layer.add || dimsOf(*layer.add) == dims, "a shortcut does not fit its block");
        Placement output = layer.add ? residualOf(layer) : place(dims);
        if (inInt8) {
            return add(int8Step(layer, kernel, bias, window, codings_.at(layer.input), plan_.engine),
                       {layer.input}, output);
        }
        const KernelSource source = kernels_.ofLayer(layerIndex());
        if (!suitsWinograd(layer, kernel, window.from)) {
            return add(convolutionStep(layer, kernel, source, bias, window, plan_.engine), {layer.input},
                       output);
        }
        if (layer.activation == Activation::None || layer.activation == Activation::Relu) {
            return add(winogradStep(layer, kernel, source, bias, window.from, plan_.engine), {layer.input},
                       output);
        }
        add(winogradStep(layer, kernel, source, bias, window.from, plan_.engine), {layer.input}, output);
        plan_.steps.push_back(
            {activationStep(layer.activation, dims, plan_.engine), {output.buffer}, output.buffer});
        return output;
    }

    /// The sum lands on top of the residual, which spares a pass over memory; or on a copy, if it is still
    /// needed.
    Placement residualOf(const Convolution& layer) {
        if (isLastRead(*layer.add) && *layer.add != layer.input) {
            return plan_.slots[*layer.add];
        }
        return inAten({*layer.add}, place(dimsOf(*layer.add)),
                      [](Tensors inputs, at::Tensor& target) { target.copy_(inputs[0]); });
    }

    Placement pool(Slot input, dnnl::algorithm kind, const Window& window) {
        return add(poolStep(kind, window, plan_.engine), {input}, place(window.output(window.from[1])));
    }

    Placement inAten(const std::vector<Slot>& inputs, const Placement& output,
                     std::function<void(Tensors, at::Tensor&)> work) {
        std::vector<memory::dims> shapes;
        shapes.reserve(inputs.size());
        for (const Slot input : inputs) {
            shapes.push_back(dimsOf(input));
        }
        return add(atenStep(std::move(shapes), output.dims, std::move(work)), inputs, output);
    }

    Placement add(Step step, const std::vector<Slot>& inputs, const Placement& output) {
        plan_.scratchBytes = std::max(plan_.scratchBytes, step.scratchBytes);
        plan_.steps.push_back({.step = std::move(step), .targetBuffer = output.buffer});
        for (const Slot input : inputs) {
            plan_.steps.back().sourceBuffers.push_back(plan_.slots[input].buffer);
        }
        return output;
    }

    /// Of the layer being compiled. No buffer is let yet when the input is placed.
    std::size_t layerIndex() const { return plan_.slots.size() - 1; }
    bool isLastRead(Slot slot) const { return lastReaders_[slot] == layerIndex(); }
    const memory::dims& dimsOf(Slot slot) const { return plan_.slots[slot].dims; }

    OneDnnPlan& plan_;
    const Weights& weights_;
    const ByteCodings& codings_;
    PackedKernels& kernels_;
    std::vector<std::size_t> lastReaders_;
    std::vector<Slot> tenants_; ///< For each buffer, the latest slot in it.
};

} // namespace

OneDnnPlan::OneDnnPlan(const NativeModel& folded, std::size_t batch, PixelSize size,
                       const ByteCodings& codings, PackedKernels* shared) {
    const ThreadLimit oneThread(1);
    PackedKernels own;
    Compiler compiler(*this, folded, codings, shared != nullptr ? *shared : own);
    compiler.settle(compiler.place(
        {static_cast<memory::dim>(batch), folded.network.inputChannels, size.height, size.width}));
    for (const Layer& layer : folded.network.layers) {
        compiler.settle(std::visit(compiler, layer));
    }
}

} // namespace oodscope
