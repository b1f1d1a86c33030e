#pragma once

#include "model/aten_executor.h"
#include "model/weights.h"

namespace oodscope {

/// The network in bfloat16 and its head in fp32, so that logits stay linear in the features and rarely tie.
/// `folded` is on that device.
TensorProgram bf16ProgramOf(const NativeModel& folded, c10::Device device);

} // namespace oodscope
