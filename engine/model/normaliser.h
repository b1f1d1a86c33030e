#pragma once

#include "core/preprocessing.h"

#include <ATen/core/Tensor.h>

namespace oodscope {

/// Turns RGB bytes into what a network takes: its channels, in its order, less the mean and over the std.
class Normaliser {
public:
    /// With one channel, that is Pillow's grey, under the first mean and std.
    Normaliser(const Preprocessing& preprocessing, std::int64_t channels, c10::Device device);

    /// From images × height × width × 3 bytes to images × channels × height × width floats, laid out
    /// channels-last.
    at::Tensor operator()(const at::Tensor& pixels) const;

    /// What a change from black to white becomes in each channel, as 1 × channels × 1 × 1.
    at::Tensor fullRange() const { return scale_[0].mul(255).view({1, -1, 1, 1}); }

private:
    at::Tensor greyWeights_; ///< Defined for one channel.
    bool reversed_;
    at::Tensor
        scale_; ///< These two repeat along a whole row, which ATen vectorises as it would not 3 values.
    at::Tensor shift_;
};

} // namespace oodscope
