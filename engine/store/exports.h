#pragma once

#include "core/report.h"
#include "core/snapshot.h"

#include <ostream>

// The snapshot must have a model.
namespace oodscope {

/// A row for each scored image outside fit.
void writeCsv(std::ostream& stream, const Snapshot& snapshot, std::span<const std::size_t> scores,
              std::optional<double> threshold);

void writeJson(std::ostream& stream, const Snapshot& snapshot, const Report& report);

} // namespace oodscope
