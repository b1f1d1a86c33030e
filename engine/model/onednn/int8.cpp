#include "model/onednn/int8.h"

#include "core/wide_vectors.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace oodscope {
namespace {

using dnnl::memory;

constexpr float mostLevel = 127;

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

/// The channels' reaches are multiplied into the kernel, which then gets one step for each output.
CodedKernel coded(const at::Tensor& kernel, const at::Tensor& bias, const ByteCoding& input) {
    const at::Tensor perLevel = kernel.mul(input.reach.view({1, -1, 1, 1}));
    const at::Tensor scale = perLevel.abs().amax({1, 2, 3}, /*keepdim=*/true).div(mostLevel).clamp_min(1e-30);
    const at::Tensor exact = perLevel.div(scale).contiguous();
    const at::Tensor levels = rounded(exact);
    // Rounding a kernel shifts the mean of its output (Nagel et al., ICCV 2019), and the bias takes that
    // back.
    const at::Tensor lost =
        exact.sub(levels).mul(input.mean.div(input.reach).view({1, -1, 1, 1})).sum({1, 2, 3});
    return {levels.to(at::kChar).contiguous(), scale.flatten(), bias.add(lost.mul(scale.flatten()))};
}

/// One image. Gives what a level stands for.
OODSCOPE_WIDE_VECTORS float toBytes(const float* __restrict values, std::int64_t length,
                                    const float* __restrict factors, std::int64_t period, float highestLevel,
                                    std::uint8_t* __restrict bytes) {
    // Magnitudes have the order of their bits, whose maximum vectorises as one of floats would not.
    auto peak = std::bit_cast<std::int32_t>(1e-20F);
    for (std::int64_t first = 0; first < length; first += period) {
        const std::int64_t count = std::min(period, length - first);
#pragma omp simd reduction(max : peak)
        for (std::int64_t index = 0; index < count; ++index) {
            const auto magnitude =
                std::bit_cast<std::int32_t>(std::abs(values[first + index] * factors[index]));
            peak = magnitude > peak ? magnitude : peak;
        }
    }
    const float step = std::bit_cast<float>(peak) / highestLevel;
    const float perStep = 1 / step;
    // Adding this rounds to the nearest whole number, and leaves it in the lowest bits.
    constexpr float rounder = 0x1.8p23F;
    for (std::int64_t first = 0; first < length; first += period) {
        const std::int64_t count = std::min(period, length - first);
#pragma omp simd
        for (std::int64_t index = 0; index < count; ++index) {
            const float level = values[first + index] * factors[index] * perStep + rounder;
            bytes[first + index] = static_cast<std::uint8_t>(std::bit_cast<std::uint32_t>(level));
        }
    }
    return step;
}

} // namespace

bool hasByteProducts() {
    const auto includes = [have =
                               static_cast<unsigned>(dnnl::get_effective_cpu_isa())](dnnl::cpu_isa wanted) {
        return (have & static_cast<unsigned>(wanted)) == static_cast<unsigned>(wanted);
    };
    return includes(dnnl::cpu_isa::avx512_core_vnni) || includes(dnnl::cpu_isa::avx2_vnni);
}

Step int8Step(const Convolution& layer, const at::Tensor& kernel, const at::Tensor& bias,
              const Window& window, const ByteCoding& input, const dnnl::engine& engine) {
    const auto [levels, scale, shift] = coded(kernel, bias, input);
    Window single = window;
    single.from[0] = 1;
    dnnl::primitive_attr attributes = fusedInto(layer);
    attributes.set_scales_mask(DNNL_ARG_SRC, 0);
    attributes.set_scales_mask(DNNL_ARG_WEIGHTS, 1);
    const memory::desc source(single.from, input.isSigned ? memory::data_type::s8 : memory::data_type::u8,
                              memory::format_tag::nhwc);
    const memory::desc stored(kernel.sizes().vec(), memory::data_type::s8, memory::format_tag::oihw);
    const memory::desc result = descOf(single.output(kernel.size(0)));
    const auto description = describeConvolution(single, source, stored, result, attributes, engine);
    const Step convolve =
        stepOf(description, {{DNNL_ARG_WEIGHTS, packed(levels, stored, description.weights_desc(), engine)},
                             {DNNL_ARG_BIAS, vectorOf(shift, engine)},
                             {DNNL_ARG_ATTR_SCALES | DNNL_ARG_WEIGHTS, vectorOf(scale, engine)}});

    const auto length = static_cast<std::int64_t>(source.get_size());
    const std::size_t codedBytes = inWholePages(source.get_size());
    // Several pixels' worth, so that the loops over them are long even where channels are few.
    const at::Tensor factors =
        input.reach.reciprocal().repeat(std::max<std::int64_t>(1024 / input.reach.numel(), 1));
    auto run = [=, images = window.from[0], highestLevel = input.isSigned ? 127.0F : 255.0F,
                resultLength = result.get_size() / sizeof(float)](const dnnl::stream& stream,
                                                                  std::span<float* const> sources,
                                                                  float* target, std::byte* scratch) {
        for (std::int64_t image = 0; image < images; ++image, target += resultLength) {
            float step = toBytes(sources.front() + image * length, length, factors.const_data_ptr<float>(),
                                 factors.numel(), highestLevel, reinterpret_cast<std::uint8_t*>(scratch));
            convolve.run(stream, std::array{reinterpret_cast<float*>(scratch), &step}, target,
                         scratch + codedBytes);
        }
    };
    return {std::move(run), codedBytes + convolve.scratchBytes};
}

} // namespace oodscope
