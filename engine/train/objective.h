#pragma once

#include "model/normaliser.h"
#include "model/weights.h"
#include "train/batch_source.h"

namespace oodscope {

struct BatchLoss {
    at::Tensor loss;
    at::Tensor accuracy; ///< Of the images that were not mixed.
};

/// One forward pass in training, and the loss that the recipe gives it after so many epochs.
BatchLoss lossOf(const NativeModel& model, const at::Tensor& input, const TrainingBatch& batch,
                 const Recipe& recipe, double epochsDone);

/// Where PROSER mixes: of the values that all later layers depend on alone, the nearest to two thirds of the
/// way.
Slot mixingSlot(const Network& network);

/// Some whole images as a network takes them on that device.
at::Tensor inputOf(std::span<const std::uint8_t> pixels, PixelSize size, const Normaliser& normalise,
                   c10::Device device);

} // namespace oodscope
