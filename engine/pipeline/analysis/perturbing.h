#pragma once

#include "core/snapshot.h"
#include "model/aten_executor.h"

namespace oodscope {

struct ScoreMethod;

/// Gives the snapshot's model each image after the step of a Perturbing score.
std::unique_ptr<Executor> perturbingExecutorFor(const ScoreMethod& method, const Snapshot& snapshot,
                                                const TensorProgram& program, double stepSize);

} // namespace oodscope
