#pragma once

#include "core/findings.h"
#include "core/snapshot.h"

#include <ostream>

namespace oodscope {

/// Of the JSON.
inline constexpr int exportVersion = 1;

/// A row for each scored image outside fit. With a threshold file in force, also a rejecting row for each
/// that failed, and a `problem` column. A review adds its findings and marks. The snapshot must have a model.
void writeCsv(std::ostream& stream, const Snapshot& snapshot, std::span<const std::size_t> scores,
              std::optional<double> threshold, const Review* review = nullptr);

void writeJson(std::ostream& stream, const Findings& findings);

} // namespace oodscope
