#include "model/onednn/primitives.h"

namespace oodscope {
namespace {

using dnnl::algorithm;
using dnnl::memory;
constexpr auto f32 = memory::data_type::f32;
constexpr auto inference = dnnl::prop_kind::forward_inference;

struct Eltwise {
    algorithm kind = algorithm::undef;
    float alpha = 0;
    float beta = 0;
};

Eltwise eltwiseOf(Activation activation) {
    switch (activation) {
    case Activation::None:
        break;
    case Activation::Relu:
        return {algorithm::eltwise_relu};
    case Activation::Relu6:
        return {algorithm::eltwise_clip, 0, 6};
    case Activation::Silu:
        return {algorithm::eltwise_swish, 1};
    case Activation::HardSwish:
        return {algorithm::eltwise_hardswish, 1.0F / 6, 0.5F};
    case Activation::Gelu:
        return {algorithm::eltwise_gelu_erf};
    case Activation::TanhGelu:
        return {algorithm::eltwise_gelu_tanh};
    case Activation::Sigmoid:
        return {algorithm::eltwise_logistic};
    case Activation::HardSigmoid:
        return {algorithm::eltwise_hardsigmoid, 1.0F / 6, 0.5F};
    case Activation::Tanh:
        return {algorithm::eltwise_tanh};
    }
    return {};
}

} // namespace

dnnl::primitive_attr fusedInto(const Convolution& layer) {
    dnnl::post_ops fused;
    if (layer.add && !layer.addsLast) {
        fused.append_sum();
    }
    if (layer.activation != Activation::None) {
        const auto [kind, alpha, beta] = eltwiseOf(layer.activation);
        fused.append_eltwise(kind, alpha, beta);
    }
    if (layer.add && layer.addsLast) {
        fused.append_sum();
    }
    dnnl::primitive_attr attributes = sharedByLanes();
    attributes.set_post_ops(fused);
    return attributes;
}

memory vectorOf(const at::Tensor& values, const dnnl::engine& engine) {
    const memory::desc desc({values.numel()}, f32, memory::format_tag::x);
    return packed(values.contiguous(), desc, desc, engine);
}

Window::Window(const memory::dims& input, std::int64_t kernel, std::int64_t step, Padding padding)
    : from(input), side(kernel), stride(step), down(sweepAlong(input[2], kernel, step, padding)),
      across(sweepAlong(input[3], kernel, step, padding)) {}

dnnl::convolution_forward::primitive_desc
describeConvolution(const Window& window, const memory::desc& source, const memory::desc& kernel,
                    const memory::desc& target, const dnnl::primitive_attr& attributes,
                    const dnnl::engine& engine) {
    return {engine,
            inference,
            algorithm::convolution_direct,
            source,
            {kernel.get_dims(), kernel.get_data_type(), memory::format_tag::any},
            {{target.get_dims()[1]}, f32, memory::format_tag::x},
            target,
            {window.stride, window.stride},
            {window.down.before, window.across.before},
            {window.down.after, window.across.after},
            attributes};
}

Step convolutionStep(const Convolution& layer, const at::Tensor& kernel, const KernelSource& source,
                     const at::Tensor& bias, const Window& window, const dnnl::engine& engine) {
    const memory::desc stored = layer.groups == 1
                                    ? memory::desc(kernel.sizes().vec(), f32, memory::format_tag::oihw)
                                    : memory::desc({layer.groups, kernel.size(0) / layer.groups,
                                                    kernel.size(1), window.side, window.side},
                                                   f32, memory::format_tag::goihw);
    const auto description = describeConvolution(
        window, descOf(window.from), stored, descOf(window.output(kernel.size(0))), fusedInto(layer), engine);
    const memory::desc wanted = description.weights_desc();
    return stepOf(description,
                  {{DNNL_ARG_WEIGHTS, source(wanted, [&] { return packed(kernel, stored, wanted, engine); })},
                   {DNNL_ARG_BIAS, vectorOf(bias, engine)}});
}

Step poolStep(algorithm kind, const Window& window, const dnnl::engine& engine) {
    return stepOf(dnnl::pooling_forward::primitive_desc(
        engine, inference, kind, descOf(window.from), descOf(window.output(window.from[1])),
        {window.stride, window.stride}, {window.side, window.side}, {0, 0},
        {window.down.before, window.across.before}, {window.down.after, window.across.after},
        sharedByLanes()));
}

Step activationStep(Activation activation, const memory::dims& dims, const dnnl::engine& engine) {
    const auto [kind, alpha, beta] = eltwiseOf(activation);
    return stepOf(dnnl::eltwise_forward::primitive_desc(engine, inference, kind, descOf(dims), descOf(dims),
                                                        alpha, beta, sharedByLanes()));
}

Step layerNormStep(const at::Tensor& scale, const at::Tensor& shift, double epsilon, const memory::dims& dims,
                   const dnnl::engine& engine) {
    const memory::desc pixels({dims[0] * dims[2] * dims[3], dims[1]}, f32, memory::format_tag::ab);
    const dnnl::layer_normalization_forward::primitive_desc description(
        engine, inference, pixels, pixels, static_cast<float>(epsilon),
        dnnl::normalization_flags::use_scale | dnnl::normalization_flags::use_shift, sharedByLanes());
    return stepOf(description,
                  {{DNNL_ARG_SCALE, vectorOf(scale, engine)}, {DNNL_ARG_SHIFT, vectorOf(shift, engine)}});
}

} // namespace oodscope
