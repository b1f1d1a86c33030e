#pragma once

#include "core/outputs.h"
#include "core/preprocessing.h"
#include "model/executor.h"

#include <ATen/core/Tensor.h>

#include <functional>

namespace oodscope {

/// A detector as a function of tensors, already on its device.
struct DetectorProgram {
    /// From one normalised image to its row. It may throw Cancelled.
    using Run = std::function<at::Tensor(const at::Tensor&, const std::stop_token&)>;

    std::function<Run()> open; ///< Each is for one thread.
    OutputLayout layout;
    c10::Device device = c10::kCPU;
};

/// The settings of DETR's makers.
inline constexpr Preprocessing usualForDetectors{.size = {.width = 1333, .height = 800},
                                                 .resize = Resize::Within};

/// Its batch is one image, of any size. Throws an InputError, whose message follows a file's name, for a
/// preprocessing under which boxes would not be the image's.
std::unique_ptr<Executor> makeDetectorExecutor(DetectorProgram program, const Preprocessing& preprocessing);

} // namespace oodscope
