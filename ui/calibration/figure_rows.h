#pragma once

#include "pipeline/calibration_study.h"
#include "ui/common/text_table.h"

namespace oodscope {

/// A study's figures before and after its temperature, each ECE beside its noise floor.
std::vector<TextTable::Row> figureRows(const CalibrationStudy& study);

} // namespace oodscope
