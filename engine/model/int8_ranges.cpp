#include "model/int8_ranges.h"

#include "core/error.h"
#include "model/eager.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/tensor.h>

#include <algorithm>
#include <cmath>

namespace oodscope {
namespace {

/// What the network's form says of a value, whatever the image.
struct Nature {
    bool isSigned = true;
    bool isOnePixel = false;
    std::int64_t channelsAsBytes = 0; ///< 0 when no int8 layer reads it.
};

bool neverGivesNegatives(Activation activation) {
    return activation == Activation::Relu || activation == Activation::Relu6;
}

bool isSigned(const Layer& layer, bool hasSignedInput) {
    if (const auto* convolution = std::get_if<Convolution>(&layer)) {
        return !neverGivesNegatives(convolution->activation) || (convolution->add && convolution->addsLast);
    }
    if (const auto* norm = std::get_if<BatchNorm>(&layer)) {
        return !neverGivesNegatives(norm->activation);
    }
    return hasSignedInput ||
           !(std::holds_alternative<MaxPool>(layer) || std::holds_alternative<AveragePool>(layer) ||
             std::holds_alternative<Concatenation>(layer));
}

std::vector<Nature> naturesOf(const NativeModel& model) {
    std::vector<Nature> natures(1);
    natures.reserve(model.network.layers.size() + 1);
    for (const Layer& layer : model.network.layers) {
        const std::vector<Slot> inputs = inputsOf(layer);
        Nature& first = natures[inputs.front()];
        const auto* convolution = std::get_if<Convolution>(&layer);
        if (convolution != nullptr && isDense(*convolution) && inputs.front() != 0 && !first.isOnePixel) {
            first.channelsAsBytes = model.weights.at(convolution->weight()).size(1);
        }
        const bool hasSignedInput =
            std::ranges::any_of(inputs, [&](Slot slot) { return natures[slot].isSigned; });
        natures.push_back({.isSigned = isSigned(layer, hasSignedInput),
                           .isOnePixel = first.isOnePixel || std::holds_alternative<Mean>(layer)});
    }
    return natures;
}

/// Between a channel's own peak and that of the whole value. One range for all would leave a quiet channel
/// few levels; with its own, one that the sample never woke would leave all others few when it does wake.
at::Tensor reachOf(const at::Tensor& peaks) {
    constexpr double ownWeight = 0.6;
    return peaks.div(peaks.max().clamp_min(1e-12)).clamp_min(0.01).pow(ownWeight);
}

} // namespace

at::Tensor observeRanges(const NativeModel& folded, const at::Tensor& input) {
    const std::vector<Nature> natures = naturesOf(folded);
    std::vector<at::Tensor> peaks;
    std::vector<at::Tensor> means;
    forwardLayers(folded, input, 0, folded.network.layers.size(), Mode::Inference,
                  [&](Slot slot, const at::Tensor& value) {
                      if (natures[slot].channelsAsBytes > 0) {
                          const at::Tensor pixels = value.permute({0, 2, 3, 1}).flatten(1, 2);
                          peaks.push_back((natures[slot].isSigned ? pixels.abs() : pixels).amax(1));
                          means.push_back(pixels.mean(1));
                      }
                  });
    return at::cat({at::cat(peaks, 1), at::cat(means, 1)}, 1).contiguous();
}

std::vector<float> joinRanges(std::span<const std::vector<float>> observed) {
    std::vector<float> ranges(observed.front().size());
    const std::size_t channels = ranges.size() / 2;
    for (const std::vector<float>& image : observed) {
        for (std::size_t channel = 0; channel < channels; ++channel) {
            ranges[channel] = std::max(ranges[channel], image[channel]);
            ranges[channels + channel] += image[channels + channel] / static_cast<float>(observed.size());
        }
    }
    return ranges;
}

ByteCodings codingsFrom(const NativeModel& folded, std::span<const float> ranges) {
    const std::vector<Nature> natures = naturesOf(folded);
    std::int64_t channels = 0;
    for (const Nature& nature : natures) {
        channels += nature.channelsAsBytes;
    }
    if (std::ssize(ranges) != 2 * channels ||
        !std::ranges::all_of(ranges, [](float value) { return std::isfinite(value); })) {
        throw InputError("The stored int8 ranges are not those of this network.");
    }
    const at::Tensor table = at::tensor(at::ArrayRef(ranges.data(), ranges.size())).view({2, channels});
    ByteCodings codings;
    std::int64_t first = 0;
    for (Slot slot = 0; slot < natures.size(); ++slot) {
        if (const Nature& nature = natures[slot]; nature.channelsAsBytes > 0) {
            const at::Tensor own = table.narrow(1, first, nature.channelsAsBytes);
            codings[slot] = {reachOf(own[0]), own[1], nature.isSigned};
            first += nature.channelsAsBytes;
        }
    }
    return codings;
}

} // namespace oodscope
