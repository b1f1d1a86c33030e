#include "model/onednn/winograd.h"

#include "model/onednn/winograd_tiles.h"

#include <ATen/ops/kron.h>
#include <ATen/ops/tensor.h>

namespace oodscope {
namespace {

using dnnl::memory;
using winograd::planes;
constexpr auto f32 = memory::data_type::f32;

} // namespace

std::int64_t tileCount(const memory::dims& input) {
    return input[0] * winograd::tilesAlong(input[2]) * winograd::tilesAlong(input[3]);
}

std::int64_t tilesAtOnce(std::int64_t tiles) {
    constexpr std::int64_t most = 56;
    const std::int64_t rounds = (tiles + most - 1) / most;
    // An odd count keeps the planes from falling into the same cache sets.
    return rounds == 1 ? tiles : ((tiles + rounds - 1) / rounds) | 1;
}

at::Tensor planesOfTaps() {
    const at::Tensor g = at::tensor(at::ArrayRef(winograd::kernelTransform())).view({winograd::patchSide, 3});
    return at::kron(g, g).to(at::kFloat);
}

at::Tensor transformKernel(const at::Tensor& kernel) {
    return planesOfTaps().mm(kernel.permute({2, 3, 1, 0}).reshape({9, -1}));
}

bool suitsWinograd(const Convolution& layer, const at::Tensor& kernel, const memory::dims& input) {
    // With more channels or fewer tiles, the time goes into reading a kernel that has grown fourfold.
    constexpr std::int64_t mostChannels = 512;
    const auto suits = [](std::int64_t channels) {
        return channels % winograd::channelsAtOnce == 0 && channels <= mostChannels;
    };
    constexpr std::int64_t fewestTiles = 16;
    return kernel.size(2) == 3 && layer.stride == 1 && layer.groups == 1 && layer.padding != Padding::None &&
           !(layer.add && layer.addsLast) && suits(kernel.size(0)) && suits(kernel.size(1)) &&
           std::min(input[2], input[3]) >= winograd::tileSide && tileCount(input) >= fewestTiles;
}

Step winogradStep(const Convolution& layer, const at::Tensor& kernel, const KernelSource& source,
                  const at::Tensor& bias, const memory::dims& input, const dnnl::engine& engine) {
    const std::int64_t inputs = kernel.size(1);
    const std::int64_t outputs = kernel.size(0);
    const std::int64_t tiles = tileCount(input);
    const std::int64_t rows = tilesAtOnce(tiles);

    const memory::desc before({planes, rows, inputs}, f32, memory::format_tag::abc);
    const memory::desc after({planes, rows, outputs}, f32, memory::format_tag::abc);
    const memory::desc stored({planes, inputs, outputs}, f32, memory::format_tag::abc);
    const dnnl::matmul::primitive_desc description(
        engine, before, {stored.get_dims(), f32, memory::format_tag::any}, after, sharedByLanes());
    const memory::desc wanted = description.weights_desc();
    const auto pack = [&] { return packed(transformKernel(kernel), stored, wanted, engine); };
    const Step multiply = stepOf(description, {{DNNL_ARG_WEIGHTS, source(wanted, pack)}});

    auto run = [=, addsToTarget = layer.add.has_value(), relu = layer.activation == Activation::Relu](
                   const dnnl::stream& stream, std::span<float* const> sources, float* target,
                   std::byte* scratch) {
        auto* patches = reinterpret_cast<float*>(scratch);
        float* products = patches + planes * rows * inputs;
        auto* spare = reinterpret_cast<std::byte*>(products + planes * rows * outputs);
        for (std::int64_t first = 0; first < tiles; first += rows) {
            const std::int64_t count = std::min(rows, tiles - first);
            winograd::transformInput(sources.front(),
                                     {input[2], input[3], inputs, first, count, rows * inputs}, patches);
            multiply.run(stream, {&patches, 1}, products, spare);
            winograd::transformOutput(products, {input[2], input[3], outputs, first, count, rows * outputs},
                                      {bias.const_data_ptr<float>(), addsToTarget, relu}, target);
        }
    };
    return {std::move(run), before.get_size() + after.get_size() + multiply.scratchBytes};
}

} // namespace oodscope
