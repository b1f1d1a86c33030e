#include "train/updater.h"

#include <ATen/ops/_foreach_mul.h>
#include <ATen/ops/_foreach_norm.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/_fused_sgd.h>
#include <ATen/ops/empty_like.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros_like.h>
#include <c10/core/GradMode.h>
#include <torch/csrc/autograd/autograd.h>

namespace oodscope {

Updater::Updater(const NativeModel& model, const Recipe& recipe, const Weights& moments) : recipe_(recipe) {
    const auto moment = [&](const std::string& name, const at::Tensor& parameter) {
        const at::Tensor& made = moments_[name] = at::zeros_like(parameter);
        const auto stored = moments.find(name);
        return stored == moments.end() ? made : made.copy_(stored->second);
    };
    for (const bool isDecayed : {true, false}) {
        decayed_ = parameters_.size();
        for (const auto& [name, tensor] : model.weights) {
            if (tensor.requires_grad() &&
                isDecayed == (model.network.tensors.at(name).use != TensorUse::Dividend)) {
                parameters_.push_back(tensor);
                means_.push_back(moment("mean/" + name, tensor));
                if (recipe.optimiser == Optimiser::AdamW) {
                    squares_.push_back(moment("square/" + name, tensor));
                }
            }
        }
    }
}

void Updater::step(const at::Tensor& loss, double rate, std::int64_t number) {
    std::vector<at::Tensor> gradients =
        torch::autograd::grad({loss}, parameters_, {}, false, false, /*allow_unused=*/true);
    const c10::AutoGradMode recording(false);
    for (std::size_t index = 0; index < gradients.size(); ++index) {
        // The fused kernels walk through memory, so each gradient must lie as its parameter does.
        at::Tensor& gradient = gradients[index];
        gradient = gradient.defined() ? at::empty_like(parameters_[index]).copy_(gradient)
                                      : at::zeros_like(parameters_[index]);
    }
    if (recipe_.longestGradient > 0) {
        const at::Tensor length = at::stack(at::_foreach_norm(gradients)).norm();
        at::_foreach_mul_(gradients, length.div(recipe_.longestGradient).clamp_min(1).reciprocal());
    }
    const auto update = [&](std::size_t first, std::size_t count, double decay) {
        const auto part = [&](at::TensorList all) { return all.slice(first, count); };
        constexpr double momentum = 0.9;
        if (count > 0 && recipe_.optimiser == Optimiser::Sgd) {
            at::_fused_sgd_(part(parameters_), part(gradients), part(means_), decay, momentum, rate,
                            /*dampening=*/0,
                            /*nesterov=*/false, /*maximize=*/false, /*is_first_step=*/false);
        } else if (count > 0) {
            at::_fused_adamw_(part(parameters_), part(gradients), part(means_), part(squares_), {},
                              std::vector(count, loss.new_full({}, number)), rate, momentum, /*beta2=*/0.999,
                              decay,
                              /*eps=*/1e-8, /*amsgrad=*/false, /*maximize=*/false);
        }
    };
    update(0, decayed_, recipe_.weightDecay);
    update(decayed_, parameters_.size() - decayed_, 0);
}

} // namespace oodscope
