#include "model/fused_norm.h"

#include "model/fused_norm_loops.h"

#include <torch/csrc/autograd/custom_function.h>

#include <cmath>

namespace oodscope {
namespace {

using fused::ByChannel;
using torch::autograd::AutogradContext;
using torch::autograd::variable_list;
constexpr auto channelsLast = at::MemoryFormat::ChannelsLast;

fused::Extent extentOf(const at::Tensor& values) {
    return {values.numel() / values.size(1), values.size(1)};
}

const float* floatsOf(const at::Tensor& tensor) {
    return tensor.defined() ? tensor.const_data_ptr<float>() : nullptr;
}

ByChannel firstOf(const at::Tensor& tensor, std::int64_t channels) {
    return {floatsOf(tensor), floatsOf(tensor) + channels};
}

/// What takes no part in the gradient.
struct Settings {
    float* runningMean = nullptr;
    float* runningVariance = nullptr;
    double epsilon = 0;
    bool relu = false;
};

struct FusedNorm : torch::autograd::Function<FusedNorm> {
    static at::Tensor forward(AutogradContext* context, const at::Tensor& values, const at::Tensor& weight,
                              const at::Tensor& bias, const std::optional<at::Tensor>& added,
                              const Settings& settings) {
        const fused::Extent extent = extentOf(values);
        const auto count = static_cast<double>(extent.pixels);
        // Measured from the first pixel, the squares do not cancel when the mean is large.
        fused::Line line{firstOf(values, extent.channels), firstOf(weight, extent.channels),
                         firstOf(bias, extent.channels)};
        const fused::Sums sums = fused::sumMoments(extent, floatsOf(values), line.centre);
        ByChannel inverseDeviation(extent.channels);
        for (std::int64_t channel = 0; channel < extent.channels; ++channel) {
            const double offset = sums.plain[channel] / count;
            const double variance = std::max(sums.weighted[channel] / count - offset * offset, 0.0);
            inverseDeviation[channel] = 1 / std::sqrt(variance + settings.epsilon);
            line.centre[channel] += offset;
            line.scale[channel] *= inverseDeviation[channel];
            float& runningMean = settings.runningMean[channel];
            float& runningVariance = settings.runningVariance[channel];
            runningMean += normMomentum * (line.centre[channel] - runningMean);
            runningVariance += normMomentum * (variance * count / (count - 1) - runningVariance);
        }
        at::Tensor output = at::empty_like(values, channelsLast);
        fused::normalise(extent, floatsOf(values), line, added ? floatsOf(*added) : nullptr, settings.relu,
                         output.data_ptr<float>());

        context->save_for_backward({values, settings.relu ? output : at::Tensor()});
        context->saved_data = {{"mean", line.centre},
                               {"scale", line.scale},
                               {"inverse", inverseDeviation},
                               {"adds", added.has_value()}};
        return output;
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list saved = context->get_saved_variables();
        const at::Tensor& values = saved[0];
        const fused::Extent extent = extentOf(values);
        const ByChannel scale = context->saved_data.at("scale").toDoubleVector();
        const ByChannel inverseDeviation = context->saved_data.at("inverse").toDoubleVector();
        const bool adds = context->saved_data.at("adds").toBool();

        fused::Line line{context->saved_data.at("mean").toDoubleVector(), scale, scale};
        const at::Tensor passed = at::empty_like(values, channelsLast);
        fused::Sums sums = fused::sumGradients(extent, floatsOf(values), line.centre,
                                               floatsOf(gradients.front().contiguous(channelsLast)),
                                               floatsOf(saved[1]), passed.data_ptr<float>());
        for (std::int64_t channel = 0; channel < extent.channels; ++channel) {
            sums.weighted[channel] *= inverseDeviation[channel];
            line.scale[channel] *= -sums.weighted[channel] * inverseDeviation[channel] / extent.pixels;
            line.shift[channel] *= -sums.plain[channel] / extent.pixels;
        }
        const at::Tensor result = adds ? at::empty_like(passed) : passed;
        fused::combine(extent, floatsOf(values), line, floatsOf(passed), scale, result.data_ptr<float>());
        return {result,
                at::tensor(sums.weighted, at::kFloat),
                at::tensor(sums.plain, at::kFloat),
                adds ? passed : at::Tensor(),
                {}};
    }
};

} // namespace

at::Tensor fusedNorm(const at::Tensor& values, const Norm& norm, const Weights& weights,
                     const at::Tensor& added, bool relu) {
    const auto part = [&](const char* name) { return weights.at(norm.name + name); };
    return FusedNorm::apply(values.contiguous(channelsLast), part(".weight"), part(".bias"),
                            added.defined() ? std::optional(added.contiguous(channelsLast)) : std::nullopt,
                            Settings{part(".running_mean").data_ptr<float>(),
                                     part(".running_var").data_ptr<float>(), norm.epsilon, relu});
}

} // namespace oodscope
