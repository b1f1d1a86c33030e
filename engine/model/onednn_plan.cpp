#include "model/onednn_plan.h"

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

dnnl::primitive_attr sharedByLanes() {
    dnnl::primitive_attr attributes;
    attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
    attributes.set_fpmath_mode(dnnl::fpmath_mode::strict);
    return attributes;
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
        addStep(dnnl::pooling_forward::primitive_desc(
                    plan_.engine, dnnl::prop_kind::forward_inference, dnnl::algorithm::pooling_max,
                    input.desc(), output.desc(), {MaxPool::stride, MaxPool::stride},
                    {MaxPool::kernel, MaxPool::kernel}, {0, 0}, padding, padding, sharedByLanes()),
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
        const memory::dim padding = side / 2;

        dnnl::post_ops fused;
        if (layer.add) {
            // The sum lands on top of the residual, which spares a pass over memory.
            TORCH_CHECK(lastReaders_[*layer.add] == layerIndex() && *layer.add != layer.input,
                        "a residual is still in use");
            fused.append_sum();
        }
        if (layer.relu) {
            fused.append_eltwise(dnnl::algorithm::eltwise_relu, 0, 0);
        }
        dnnl::primitive_attr attributes = sharedByLanes();
        attributes.set_post_ops(fused);
        Placement output = layer.add
                               ? plan_.slots[*layer.add]
                               : place(windowed(input.dims, kernel.size(0), side, layer.stride, padding));

        const memory::desc plain =
            layer.groups == 1
                ? memory::desc(kernel.sizes().vec(), f32, memory::format_tag::oihw)
                : memory::desc({layer.groups, kernel.size(0) / layer.groups, kernel.size(1), side, side}, f32,
                               memory::format_tag::goihw);
        const memory::desc biasDesc({bias.numel()}, f32, memory::format_tag::x);
        const dnnl::convolution_forward::primitive_desc description(
            plan_.engine, dnnl::prop_kind::forward_inference, dnnl::algorithm::convolution_direct,
            input.desc(), {plain.get_dims(), f32, memory::format_tag::any}, biasDesc, output.desc(),
            {layer.stride, layer.stride}, {padding, padding}, {padding, padding}, attributes);
        addStep(description, input, output,
                {{DNNL_ARG_WEIGHTS, packed(kernel, plain, description.weights_desc())},
                 {DNNL_ARG_BIAS, packed(bias, biasDesc, biasDesc)}});
        return output;
    }

    /// Of the layer being compiled. No buffer is let yet when the input is placed.
    std::size_t layerIndex() const { return plan_.slots.size() - 1; }

    memory packed(const at::Tensor& tensor, const memory::desc& stored, const memory::desc& wanted) const {
        memory source(stored, plan_.engine, tensor.data_ptr());
        memory target(wanted, plan_.engine);
        dnnl::stream stream(plan_.engine);
        dnnl::reorder(source, target).execute(stream, source, target);
        stream.wait();
        return target;
    }

    void addStep(const dnnl::primitive_desc_base& description, const Placement& input,
                 const Placement& output, OneDnnPlan::Arguments constants = {}) {
        plan_.scratchBytes = std::max(plan_.scratchBytes, description.scratchpad_desc().get_size());
        plan_.steps.push_back({.primitive = dnnl::primitive(description.get()),
                               .constants = std::move(constants),
                               .sourceBuffer = input.buffer,
                               .source = description.src_desc(0),
                               .targetBuffer = output.buffer,
                               .target = description.dst_desc(0),
                               .scratch = description.scratchpad_desc()});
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
