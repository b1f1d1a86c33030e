#pragma once

#include "model/runnable.h"
#include "model/weights.h"

namespace oodscope {

/// Empty unless the network starts with a convolution and a BatchNorm, not yet folded.
InputMismatch firstNormMismatchOf(const NativeModel& model);

} // namespace oodscope
