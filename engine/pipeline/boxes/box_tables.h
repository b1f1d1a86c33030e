#pragma once

#include "core/box_study.h"

#include <stop_token>

namespace oodscope {

/// Of the images that are scored so far. The snapshot has boxes. Call it off the interface thread.
BoxTablesPtr boxTablesOf(SnapshotPtr snapshot, const std::stop_token& stop = {});

std::vector<FoundBox> boxesIn(const BoxRow& row);

} // namespace oodscope
