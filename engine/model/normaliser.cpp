#include "model/normaliser.h"

#include <ATen/ops/tensor.h>

#include <algorithm>

namespace oodscope {

Normaliser::Normaliser(const Preprocessing& preprocessing, std::int64_t channels, c10::Device device)
    : reversed_(preprocessing.bgr && channels > 1) {
    std::vector<float> scale;
    std::vector<float> shift;
    for (std::int64_t channel = 0; channel < channels; ++channel) {
        const auto source = static_cast<std::size_t>(reversed_ ? channels - 1 - channel : channel);
        scale.push_back(static_cast<float>(1 / (255 * preprocessing.std[source])));
        shift.push_back(static_cast<float>(-preprocessing.mean[source] / preprocessing.std[source]));
    }
    const int widest = std::max(preprocessing.size.width, preprocessing.size.height);
    scale_ = at::tensor(scale).repeat({widest, 1}).to(device);
    shift_ = at::tensor(shift).repeat({widest, 1}).to(device);
    if (channels == 1) {
        greyWeights_ = at::tensor({0.299F, 0.587F, 0.114F}).to(device);
    }
}

at::Tensor Normaliser::operator()(const at::Tensor& pixels) const {
    at::Tensor values = (reversed_ ? pixels.flip(3) : pixels).to(at::kFloat);
    if (greyWeights_.defined()) {
        values = values.mul_(greyWeights_).sum(3, /*keepdim=*/true).round_();
    }
    return values.mul_(scale_.narrow(0, 0, pixels.size(2)))
        .add_(shift_.narrow(0, 0, pixels.size(2)))
        .permute({0, 3, 1, 2});
}

} // namespace oodscope
