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

/// Throws an InputError that names the first missing, misshapen or extra tensor: no model is loaded in part.
void requireExactFit(const Network& network, const Weights& weights);

/// A fused ReLU can turn NaN into 0, and a diverged model's outputs into plausible ones. The InputError's
/// message follows a file's name.
void requireFinite(const Weights& weights);

/// The weights that training starts from.
Weights initialWeights(const Network& network, std::uint64_t seed);

/// The same function for inference, with each convolution's BatchNorm multiplied into it.
NativeModel withNormsFolded(NativeModel model);

std::size_t countParameters(const Network& network);

} // namespace oodscope
