#pragma once

#include "model/eager.h"
#include "model/families/resnet.h"
#include "model/heads.h"
#include "model/normaliser.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/rand.h>
#include <ATen/ops/upsample_bilinear2d.h>

// Models and images made from a seed, for checks that must run where there are no files.
namespace oodscope::test {

/// Smooth patches of colour, as images × height × width × 3 bytes. Unlike noise, they differ after pooling.
inline at::Tensor madeUpImages(std::size_t count, PixelSize size, std::uint64_t seed) {
    const at::Tensor coarse = at::rand({static_cast<std::int64_t>(count), Picture::channels, 4, 4},
                                       at::detail::createCPUGenerator(seed));
    return at::upsample_bilinear2d(coarse, {size.height, size.width}, false)
        .mul(255)
        .to(at::kByte)
        .permute({0, 2, 3, 1})
        .contiguous();
}

/// Random weights, with the statistics of its own activations in every norm and small residual branches,
/// so that logits have a trained network's size and rounding errors grow as they do in one.
inline NativeModel realisticModel(const ResNetSpec& spec, const Preprocessing& preprocessing) {
    NativeModel model{.network = buildResNet(spec)};
    model.weights = initialWeights(model.network, 1);
    for (const Layer& layer : model.network.layers) {
        if (const auto* convolution = std::get_if<Convolution>(&layer);
            convolution != nullptr && convolution->add) {
            model.weights.at(convolution->norm.name + ".weight").mul_(0.3);
        }
    }
    model.weights.at(spec.head.name + ".weight").mul_(3);
    const Normaliser normalise(preprocessing, spec.inputChannels, c10::kCPU);
    const at::Tensor input = normalise(madeUpImages(4, preprocessing.size, 2));
    constexpr int passesToSettle = 30;
    for (int pass = 0; pass < passesToSettle; ++pass) {
        forward(model, input, Mode::Training);
    }
    return model;
}

} // namespace oodscope::test
