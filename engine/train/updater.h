#pragma once

#include "core/recipe.h"
#include "model/weights.h"

namespace oodscope {

/// SGD with momentum, or AdamW, in one fused pass over all tensors. Its moments are plain tensors, so that
/// they can be stored.
class Updater {
public:
    /// `moments` is empty, or what moments() once gave.
    Updater(const NativeModel& model, const Recipe& recipe, const Weights& moments);

    /// Moves the model's weights against the loss's gradient. `number` counts all steps, from 1.
    void step(const at::Tensor& loss, double rate, std::int64_t number);
    const Weights& moments() const { return moments_; }

private:
    Recipe recipe_;
    Weights moments_;
    std::vector<at::Tensor> parameters_; ///< Those with weight decay first.
    std::size_t decayed_ = 0;
    std::vector<at::Tensor> means_;
    std::vector<at::Tensor> squares_; ///< Only AdamW has them.
};

} // namespace oodscope
