#include "model/onednn/int8.h"

#include "core/wide_vectors.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace oodscope {
namespace {

using dnnl::memory;

constexpr float mostLevel = 127;

memory::desc descAs(const ByteCoding& coding, const memory::dims& dims) {
    return {dims, coding.isSigned ? memory::data_type::s8 : memory::data_type::u8, memory::format_tag::nhwc};
}

struct CodedKernel {
    at::Tensor levels;
    at::Tensor scale; ///< From a sum of products to the layer's result, for each output.
    at::Tensor bias;
};

/// Neighbouring pixels are alike, so what counts is the sum of the errors over a filter's taps. This keeps it
/// under half a level, by rounding the closest calls the other way. Guo et al., "SQuant", ICLR 2022.
void balance(std::span<const float> exact, std::span<float> levels) {
    float lost = 0;
    for (std::size_t tap = 0; tap < exact.size(); ++tap) {
        lost += exact[tap] - levels[tap];
    }
    const float direction = lost > 0 ? 1 : -1;
    for (auto flips = std::lround(std::abs(lost)); flips > 0; --flips) {
        std::size_t closest = 0;
        for (std::size_t tap = 1; tap < exact.size(); ++tap) {
            const bool isCloser =
                direction * (exact[tap] - levels[tap]) > direction * (exact[closest] - levels[closest]);
            closest = isCloser ? tap : closest;
        }
        levels[closest] = std::clamp(levels[closest] + direction, -mostLevel, mostLevel);
    }
}

at::Tensor rounded(const at::Tensor& exact) {
    at::Tensor levels = exact.round();
    const auto taps = static_cast<std::size_t>(exact.size(2) * exact.size(3));
    const std::span from(exact.const_data_ptr<float>(), static_cast<std::size_t>(exact.numel()));
    const std::span to(levels.data_ptr<float>(), from.size());
    for (std::size_t first = 0; taps > 1 && first < from.size(); first += taps) {
        balance(from.subspan(first, taps), to.subspan(first, taps));
    }
    return levels;
}

/// The input's steps are multiplied into the kernel, which then gets one step for each output.
CodedKernel coded(const at::Tensor& kernel, const at::Tensor& bias, const ByteCoding& input) {
    const at::Tensor perLevel = kernel.mul(input.step.view({1, -1, 1, 1}));
    const at::Tensor scale = perLevel.abs().amax({1, 2, 3}, /*keepdim=*/true).div(mostLevel).clamp_min(1e-30);
    const at::Tensor exact = perLevel.div(scale).contiguous();
    const at::Tensor levels = rounded(exact);
    // Rounding a kernel shifts the mean of its output (Nagel et al., ICCV 2019), and the bias takes that
    // back.
    const at::Tensor lost =
        exact.sub(levels).mul(input.mean.div(input.step).view({1, -1, 1, 1})).sum({1, 2, 3});
    return {levels.to(at::kChar).contiguous(), scale.flatten(), bias.add(lost.mul(scale.flatten()))};
}

OODSCOPE_WIDE_VECTORS void toBytes(const float* __restrict values, std::int64_t pixels,
                                   const float* __restrict factors, std::int64_t channels, bool isSigned,
                                   std::uint8_t* __restrict bytes) {
    // Adding this rounds to the nearest whole number, and leaves it in the lowest bits.
    constexpr float rounder = 0x1.8p23F;
    const std::int32_t least = std::bit_cast<std::int32_t>(rounder + (isSigned ? -128.0F : 0.0F));
    const std::int32_t most = least + 255;
    for (std::int64_t pixel = 0; pixel < pixels; ++pixel, values += channels, bytes += channels) {
#pragma omp simd
        for (std::int64_t channel = 0; channel < channels; ++channel) {
            const auto level = std::bit_cast<std::int32_t>(values[channel] * factors[channel] + rounder);
            bytes[channel] = static_cast<std::uint8_t>(std::min(std::max(level, least), most));
        }
    }
}

} // namespace

bool hasByteProducts() {
    const auto includes = [have =
                               static_cast<unsigned>(dnnl::get_effective_cpu_isa())](dnnl::cpu_isa wanted) {
        return (have & static_cast<unsigned>(wanted)) == static_cast<unsigned>(wanted);
    };
    return includes(dnnl::cpu_isa::avx512_core_vnni) || includes(dnnl::cpu_isa::avx2_vnni);
}

bool canGiveBytes(const Convolution& layer) {
    return !layer.add && (layer.activation == Activation::None || layer.activation == Activation::Relu);
}

Step int8Step(const Convolution& layer, const at::Tensor& kernel, const at::Tensor& bias,
              const Window& window, const ByteTraffic& traffic, const dnnl::engine& engine) {
    auto [levels, scale, shift] = coded(kernel, bias, traffic.input);
    const memory::dims dims = window.output(kernel.size(0));
    if (traffic.output) {
        scale = scale.div(traffic.output->step);
        shift = shift.div(traffic.output->step);
    }
    dnnl::primitive_attr attributes = fusedInto(layer);
    attributes.set_scales_mask(DNNL_ARG_WEIGHTS, 1);
    const memory::desc source = descAs(traffic.input, window.from);
    const memory::desc stored(kernel.sizes().vec(), memory::data_type::s8, memory::format_tag::oihw);
    const auto description = describeConvolution(
        window, source, stored, traffic.output ? descAs(*traffic.output, dims) : descOf(dims), attributes,
        engine);
    Step convolve =
        stepOf(description, {{DNNL_ARG_WEIGHTS, packed(levels, stored, description.weights_desc(), engine)},
                             {DNNL_ARG_BIAS, vectorOf(shift, engine)},
                             {DNNL_ARG_ATTR_SCALES | DNNL_ARG_WEIGHTS, vectorOf(scale, engine)}});
    if (traffic.isInputCoded) {
        return convolve;
    }

    constexpr std::size_t page = 4096;
    const std::size_t codedBytes = (source.get_size() + page - 1) / page * page;
    auto run = [=, factors = traffic.input.step.reciprocal(), isSigned = traffic.input.isSigned,
                pixels = window.from[0] * window.from[2] *
                         window.from[3]](const dnnl::stream& stream, std::span<float* const> sources,
                                         float* target, std::byte* scratch) {
        toBytes(sources.front(), pixels, factors.const_data_ptr<float>(), factors.numel(), isSigned,
                reinterpret_cast<std::uint8_t*>(scratch));
        auto* input = reinterpret_cast<float*>(scratch);
        convolve.run(stream, {&input, 1}, target, scratch + codedBytes);
    };
    return {std::move(run), codedBytes + convolve.scratchBytes};
}

} // namespace oodscope
