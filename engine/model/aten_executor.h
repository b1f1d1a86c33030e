#pragma once

#include "core/preprocessing.h"
#include "model/executor.h"

#include <ATen/core/Tensor.h>

#include <functional>

namespace oodscope {

/// A model as a function of tensors, already on its device.
struct TensorProgram {
    /// From a normalised batch to its rows. Called from several threads at once.
    std::function<at::Tensor(const at::Tensor&)> run;
    c10::Device device = c10::kCPU;
    std::int64_t inputChannels = 3;
    std::size_t fixedBatch = 0; ///< The only batch size that it takes; 0 for any.
};

/// Small enough that one core's activations stay in its cache, and that a cancel is soon noticed.
std::size_t cpuBatchSize(PixelSize size);

std::unique_ptr<Executor> makeAtenExecutor(TensorProgram program, const Preprocessing& preprocessing);

} // namespace oodscope
