#include "model/perturbation.h"

#include "model/normaliser.h"

#include <c10/core/InferenceMode.h>
#include <torch/csrc/autograd/autograd.h>

namespace oodscope {

std::unique_ptr<Executor> makePerturbingExecutor(const TensorProgram& program,
                                                 const Preprocessing& preprocessing,
                                                 std::function<at::Tensor(const at::Tensor&)> objective,
                                                 double size) {
    const at::Tensor step =
        Normaliser(preprocessing, program.inputChannels, program.device).fullRange().mul(size);
    const auto gradientAt = [run = program.run, objective = std::move(objective)](const at::Tensor& input) {
        const c10::InferenceMode recording(false);
        const at::Tensor variable = input.clone().requires_grad_();
        // Images do not affect each other, so the gradient of the sum holds each one's own.
        return torch::autograd::grad({objective(run(variable)).sum()}, {variable}).front();
    };
    TensorProgram perturbed = program;
    perturbed.run = [run = program.run, gradientAt, step](const at::Tensor& input) {
        return run(input.addcmul(gradientAt(input).sign(), step));
    };
    return makeAtenExecutor(std::move(perturbed), preprocessing);
}

} // namespace oodscope
