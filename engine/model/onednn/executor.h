#pragma once

#include "core/preprocessing.h"
#include "model/executor.h"
#include "model/int8_ranges.h"

namespace oodscope {

/// The CPU's tuned path: channels-last, weights packed once, and bias, residual and activation fused into
/// each convolution. The model's norms must be folded.
std::unique_ptr<Executor> makeOneDnnExecutor(NativeModel folded, const Preprocessing& preprocessing,
                                             ByteCodings codings = {});

} // namespace oodscope
