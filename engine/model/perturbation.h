#pragma once

#include "model/aten_executor.h"

namespace oodscope {

/// Gives the outputs of x + size · sign(∇ objective), with `size` in 0..1 pixel units and nothing clamped.
/// `objective` turns a batch's rows into a number for each image.
std::unique_ptr<Executor> makePerturbingExecutor(const TensorProgram& program,
                                                 const Preprocessing& preprocessing,
                                                 std::function<at::Tensor(const at::Tensor&)> objective,
                                                 double size);

} // namespace oodscope
