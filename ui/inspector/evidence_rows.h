#pragma once

#include "pipeline/inspection.h"
#include "ui/common/text_table.h"

// The inspector's tables, for one scored image.
namespace oodscope {

std::vector<TextTable::Row> factRows(const Snapshot& snapshot, ImageRef image);
std::vector<TextTable::Row> classRows(const Snapshot& snapshot, const Inspection& inspection);
std::vector<TextTable::Row> scoreRows(const Snapshot& snapshot, ImageRef image, const Inspection& inspection);

} // namespace oodscope
