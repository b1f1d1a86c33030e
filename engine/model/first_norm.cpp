#include "model/first_norm.h"

#include "model/normaliser.h"

#include <ATen/ops/conv2d.h>
#include <ATen/ops/from_blob.h>

namespace oodscope {

InputMismatch firstNormMismatchOf(const NativeModel& model) {
    const std::vector<Layer>& layers = model.network.layers;
    const auto* first = std::get_if<Convolution>(&layers.front());
    const auto* second = layers.size() > 1 ? std::get_if<BatchNorm>(&layers[1]) : nullptr;
    if (first == nullptr ||
        (first->norm.name.empty() && (second == nullptr || first->activation != Activation::None))) {
        return {};
    }
    const Norm& norm = first->norm.name.empty() ? second->norm : first->norm;
    return [kernel = model.weights.at(first->weight()),
            bias = first->hasBias ? model.weights.at(first->bias()) : at::Tensor(),
            mean = model.weights.at(norm.name + ".running_mean"),
            variance = model.weights.at(norm.name + ".running_var").add(norm.epsilon), epsilon = norm.epsilon,
            stride = first->stride](std::span<std::uint8_t> pixels, const Preprocessing& preprocessing) {
        const PixelSize size = preprocessing.size;
        const auto count = static_cast<std::int64_t>(pixels.size() / (size.area() * Picture::channels));
        const at::Tensor images =
            at::from_blob(pixels.data(), {count, size.height, size.width, Picture::channels}, at::kByte);
        const Normaliser normalise(preprocessing, kernel.size(1), at::kCPU);
        const at::Tensor sum = mean.new_zeros(mean.sizes(), at::kDouble);
        const at::Tensor squares = sum.clone();
        for (const at::Tensor& image : images.split(1)) {
            const at::Tensor output = at::conv2d(normalise(image), kernel, bias, stride, kernel.size(2) / 2);
            sum.add_(output.mean({0, 2, 3}));
            squares.add_(output.square().mean({0, 2, 3}));
        }
        const at::Tensor seenMean = sum.div(count);
        const at::Tensor seenVariance = squares.div(count).sub(seenMean.square()).clamp_min(0).add(epsilon);
        return seenMean.sub(mean)
            .square()
            .div(variance)
            .add(seenVariance.div(variance).log().square().div(2))
            .mean()
            .item<double>();
    };
}

} // namespace oodscope
