#pragma once

#include "core/box_study.h"
#include "metrics/average_precision.h"
#include "metrics/box_reliability.h"

namespace oodscope {

/// The boxes that reach the score and the objects that they miss, with the detector's own confidence.
std::vector<BoxEntry> judgeBoxes(const BoxTable& table, const BoxSettings& settings);

/// The matched and the false ones.
std::vector<JudgedBox> judgedAmong(std::span<const BoxEntry> entries);

/// Its images are all of the table's, in order.
AveragePrecision averagePrecisionOf(const BoxTable& table);

} // namespace oodscope
