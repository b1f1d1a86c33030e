#pragma once

#include "core/epoch_report.h"
#include "core/preprocessing.h"
#include "model/weights.h"
#include "train/batch_source.h"

#include <functional>
#include <stop_token>

namespace oodscope {

/// Generalized ODIN's recipe: cross-entropy, SGD with momentum, and no weight decay on h.
/// The rate falls along a cosine, so that any number of epochs ends settled.
struct Recipe {
    int epochs = 30;
    double learningRate = 0.1;
    double momentum = 0.9;
    double weightDecay = 5e-4;
    static constexpr std::size_t batchSize = 128;
};

/// Gives the trained weights, on the CPU. There, the same start, batches and thread count give the same
/// result.
Weights train(const NativeModel& start, BatchSource& batches, const Preprocessing& preprocessing,
              const Recipe& recipe, c10::Device device,
              const std::function<void(const EpochReport&)>& onEpoch, const std::stop_token& stop = {});

} // namespace oodscope
