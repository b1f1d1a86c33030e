#pragma once

#include "pipeline/inspection.h"
#include "ui/common/text_table.h"

// The inspector's tables, for one scored image.
namespace oodscope {

std::vector<TextTable::Row> factRows(const Snapshot& snapshot, ImageRef image);
std::vector<TextTable::Row> classRows(const Snapshot& snapshot, const Inspection& inspection);
/// A row of headings, the active score, and then the other ready ones.
std::vector<TextTable::Row> scoreRows(const Snapshot& snapshot, ImageRef image, const Inspection& inspection);
/// Empty unless the probabilities are at a temperature.
QString temperatureRemark(const Snapshot& snapshot);

} // namespace oodscope
