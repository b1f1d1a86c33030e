#include "model/onednn/plan.h"

#include "model/onednn/winograd.h"
#include "model/threads.h"

#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/zeros.h>

#include <algorithm>

namespace oodscope {
namespace {

using dnnl::memory;
using Placement = OneDnnPlan::Placement;
constexpr auto f32 = memory::data_type::f32;

memory::dims windowed(const memory::dims& input, memory::dim channels, memory::dim kernel, memory::dim stride,
                      memory::dim padding) {
    const auto side = [&](memory::dim length) { return (length + 2 * padding - kernel) / stride + 1; };
    return {input[0], channels, side(input[2]), side(input[3])};
}

Step directStep(const Convolution& layer, const at::Tensor& kernel, const at::Tensor& bias,
                const memory::desc& input, const memory::desc& output, const dnnl::engine& engine) {
    dnnl::post_ops fused;
    if (layer.add) {
        fused.append_sum();
    }
    if (layer.relu) {
        fused.append_eltwise(dnnl::algorithm::eltwise_relu, 0, 0);
    }
    dnnl::primitive_attr attributes = sharedByLanes();
    attributes.set_post_ops(fused);

    const memory::dim side = kernel.size(2);
    const memory::dims padding{side / 2, side / 2};
    const memory::desc stored =
        layer.groups == 1
            ? memory::desc(kernel.sizes().vec(), f32, memory::format_tag::oihw)
            : memory::desc({layer.groups, kernel.size(0) / layer.groups, kernel.size(1), side, side}, f32,
                           memory::format_tag::goihw);
    const memory::desc biasDesc({bias.numel()}, f32, memory::format_tag::x);
    const dnnl::convolution_forward::primitive_desc description(
        engine, dnnl::prop_kind::forward_inference, dnnl::algorithm::convolution_direct, input,
        {stored.get_dims(), f32, memory::format_tag::any}, biasDesc, output, {layer.stride, layer.stride},
        padding, padding, attributes);
    return stepOf(description,
                  {{DNNL_ARG_WEIGHTS, packed(kernel, stored, description.weights_desc(), engine)},
                   {DNNL_ARG_BIAS, packed(bias, biasDesc, biasDesc, engine)}});
}

class Compiler {
public:
    Compiler(OneDnnPlan& plan, const NativeModel& model)
        : plan_(plan), weights_(model.weights), lastReaders_(model.network.lastReaders()) {}

    /// In a buffer whose last tenant is read no more: few buffers keep the activations in the cache.
    Placement place(memory::dims dims) {
        const auto isFree = [&](Slot tenant) { return lastReaders_[tenant] < layerIndex(); };
        const auto buffer =
            static_cast<std::size_t>(std::ranges::find_if(tenants_, isFree) - tenants_.begin());
        if (buffer == tenants_.size()) {
            tenants_.emplace_back();
            plan_.bufferBytes.emplace_back();
        }
        Placement placement{std::move(dims), buffer};
        plan_.bufferBytes[buffer] = std::max(plan_.bufferBytes[buffer], placement.desc().get_size());
        return placement;
    }

    void settle(const Placement& placement) {
        tenants_[placement.buffer] = plan_.slots.size();
        plan_.slots.push_back(placement);
    }

    Placement operator()(const Convolution& layer) {
        return convolve(layer, weights_.at(layer.name + ".weight").contiguous(),
                        weights_.at(layer.name + ".bias"));
    }

    Placement operator()(const MaxPool& layer) {
        const Placement input = plan_.slots[layer.input];
        Placement output =
            place(windowed(input.dims, input.dims[1], MaxPool::kernel, MaxPool::stride, MaxPool::padding));
        const memory::dims padding{MaxPool::padding, MaxPool::padding};
        addStep(stepOf(dnnl::pooling_forward::primitive_desc(
                    plan_.engine, dnnl::prop_kind::forward_inference, dnnl::algorithm::pooling_max,
                    input.desc(), output.desc(), {MaxPool::stride, MaxPool::stride},
                    {MaxPool::kernel, MaxPool::kernel}, {0, 0}, padding, padding, sharedByLanes())),
                input, output);
        return output;
    }

    /// As a 1×1 convolution whose kernel is ones and zeros, which is exact and costs next to nothing.
    Placement operator()(const PaddedShortcut& layer) {
        const memory::dim channels = plan_.slots[layer.input].dims[1];
        const at::Tensor kernel =
            at::constant_pad_nd(at::eye(channels), {0, 0, layer.zerosEachSide, layer.zerosEachSide});
        return convolve({.input = layer.input, .stride = layer.stride, .relu = false},
                        kernel.view({-1, channels, 1, 1}), at::zeros(kernel.size(0)));
    }

private:
    Placement convolve(const Convolution& layer, const at::Tensor& kernel, const at::Tensor& bias) {
        const Placement input = plan_.slots[layer.input];
        const memory::dim side = kernel.size(2);
        // The sum lands on top of the residual, which spares a pass over memory.
        TORCH_CHECK(!layer.add || (lastReaders_[*layer.add] == layerIndex() && *layer.add != layer.input),
                    "a residual is still in use");
        Placement output = layer.add
                               ? plan_.slots[*layer.add]
                               : place(windowed(input.dims, kernel.size(0), side, layer.stride, side / 2));
        addStep(suitsWinograd(layer, kernel, input.dims)
                    ? winogradStep(layer, kernel, bias, input.dims, plan_.engine)
                    : directStep(layer, kernel, bias, input.desc(), output.desc(), plan_.engine),
                input, output);
        return output;
    }

    /// Of the layer being compiled. No buffer is let yet when the input is placed.
    std::size_t layerIndex() const { return plan_.slots.size() - 1; }

    void addStep(Step step, const Placement& input, const Placement& output) {
        plan_.scratchBytes = std::max(plan_.scratchBytes, step.scratchBytes);
        plan_.steps.push_back({std::move(step), input.buffer, output.buffer});
    }

    OneDnnPlan& plan_;
    const Weights& weights_;
    std::vector<std::size_t> lastReaders_;
    std::vector<Slot> tenants_; ///< For each buffer, the latest slot in it.
};

} // namespace

memory::desc OneDnnPlan::Placement::desc() const {
    return {dims, f32, memory::format_tag::nhwc};
}

OneDnnPlan::OneDnnPlan(const NativeModel& folded, std::size_t batch, PixelSize size) {
    const ThreadLimit oneThread(1);
    Compiler compiler(*this, folded);
    compiler.settle(compiler.place(
        {static_cast<memory::dim>(batch), folded.network.inputChannels, size.height, size.width}));
    for (const Layer& layer : folded.network.layers) {
        compiler.settle(std::visit(compiler, layer));
    }
}

} // namespace oodscope
