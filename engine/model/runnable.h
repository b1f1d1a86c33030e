#pragma once

#include "core/preprocessing.h"
#include "model/executor.h"

#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace oodscope {

class Precisions;
struct TensorProgram;

/// logits = weight · features + bias, with a row of `weight` for each class.
struct LastLayer {
    std::vector<double> weight;
    std::vector<double> bias;
};

/// How far images, given as RGB bytes and normalised in some way, are from those that the model was trained
/// on. 0 is a perfect match.
using InputMismatch = std::function<double(std::span<std::uint8_t> pixels, const Preprocessing&)>;

/// What a model can give, on one device and with one preprocessing.
struct Runnable {
    std::unique_ptr<Executor> executor;
    /// The same function in ATen, for gradients.
    std::shared_ptr<const TensorProgram> program;
    std::optional<LastLayer> lastLayer;           ///< When the logits are linear in the features.
    InputMismatch inputMismatch;                  ///< May be empty.
    std::shared_ptr<const Precisions> precisions; ///< Null when it runs in fp32 only.
};

} // namespace oodscope
