#pragma once

#include "model/weights.h"

#include <span>

// What each operator means, in ATen.
namespace oodscope {

/// Training normalises by the batch, and updates the running statistics among the weights.
enum class Mode : std::uint8_t { Inference, Training };

/// `inputs` are in the order of inputsOf().
at::Tensor runLayer(const Layer& layer, std::span<const at::Tensor> inputs, const Weights& weights,
                    Mode mode = Mode::Inference);

/// What the layer adds to a grid of patches with zeros before them, as tokens × channels.
at::Tensor tokenTable(const Tokens& layer, const Weights& weights, std::int64_t height, std::int64_t width);

at::Tensor tokensFrom(const at::Tensor& patches, const at::Tensor& table);

} // namespace oodscope
