#pragma once

#include "metrics/box_reliability.h"

namespace oodscope {

/// Fitted to Platt's targets, which lie a little inside 0 and 1, so that few or faultless boxes give no
/// certainty. There is at least one box.
BoxCalibrator fitCalibrator(CalibratorKind kind, std::span<const JudgedBox> boxes);

} // namespace oodscope
