#pragma once

#include "model/onednn/step.h"

namespace oodscope {

/// `input` is images, three times the channels, one row, and tokens. ATen's attention multiplies in MKL,
/// which reaches only half of an AMD processor's speed.
Step attentionStep(const dnnl::memory::dims& input, std::int64_t heads, const dnnl::engine& engine);

} // namespace oodscope
