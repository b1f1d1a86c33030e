#pragma once

#include "model/network.h"

#include <ATen/core/Tensor.h>

#include <map>
#include <string>

namespace oodscope {

using Weights = std::map<std::string, at::Tensor>;

struct NativeModel {
    Network network;
    Weights weights;
};

/// A fused ReLU can turn NaN into 0, and a diverged model's outputs into plausible ones. The InputError's
/// message follows a file's name.
void requireFinite(const Weights& weights);

/// The weights that training starts from.
Weights initialWeights(const Network& network, std::uint64_t seed);

/// x · scale + shift, by channel.
struct Affine {
    at::Tensor scale;
    at::Tensor shift;
};

/// What a BatchNorm does at inference, in double.
Affine affineOf(const Weights& weights, const Norm& norm);

struct LinearLayer {
    at::Tensor weight;
    at::Tensor bias; ///< May be undefined.
};

/// A linear head, or a DeConf-I head's dividend. Twins are joined into one.
LinearLayer linearLayerOf(const NativeModel& model);

/// The same function for inference, with each convolution's BatchNorm and scale multiplied into it. Every
/// convolution then has a bias.
NativeModel withNormsFolded(NativeModel model);

std::size_t countParameters(const Network& network);

} // namespace oodscope
