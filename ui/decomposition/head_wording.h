#pragma once

#include "core/head_study.h"

#include <QString>

namespace oodscope {

/// "h / g", "Unknown" or "Evidence"
QString headTabTitle(const Snapshot& snapshot);
/// What the head's two numbers mean. Empty for a model without them.
QString headExplanation(const Snapshot& snapshot, HeadReading reading);
std::array<QString, 2> headNumberNames(const Snapshot& snapshot, HeadReading reading);

/// Of a scored image: its class, or "unknown (coat)" when a PROSER head says so.
QString predictionText(const Snapshot& snapshot, const SetView& set, std::size_t index);

} // namespace oodscope
