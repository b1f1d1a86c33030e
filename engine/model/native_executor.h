#pragma once

#include "core/preprocessing.h"
#include "model/executor.h"
#include "model/weights.h"

namespace oodscope {

/// The fastest exact executor of this build for the device.
std::unique_ptr<Executor> makeExecutor(const NativeModel& model, const Preprocessing& preprocessing,
                                       c10::Device device);

} // namespace oodscope
