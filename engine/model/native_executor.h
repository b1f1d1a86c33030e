#pragma once

#include "core/preprocessing.h"
#include "model/runnable.h"
#include "model/weights.h"

namespace oodscope {

/// Its executor is the fastest exact one of this build for the device.
Runnable makeRunnable(const NativeModel& model, const Preprocessing& preprocessing, c10::Device device);

} // namespace oodscope
