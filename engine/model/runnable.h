#pragma once

#include "model/executor.h"

#include <memory>
#include <optional>
#include <vector>

namespace oodscope {

struct TensorProgram;

/// logits = weight · features + bias, with a row of `weight` for each class.
struct LastLayer {
    std::vector<double> weight;
    std::vector<double> bias;
};

/// What a model can give, on one device and with one preprocessing.
struct Runnable {
    std::unique_ptr<Executor> executor;
    /// The same function in ATen, for gradients.
    std::shared_ptr<const TensorProgram> program;
    std::optional<LastLayer> lastLayer; ///< When the logits are linear in the features.
};

} // namespace oodscope
