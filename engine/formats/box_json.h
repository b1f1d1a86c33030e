#pragma once

#include "core/box_calibrator.h"
#include "formats/json_field.h"

// The records on boxes that threshold files, workspaces and the JSON export share. Readers throw FileFault.
namespace oodscope {

OrderedJson recordOf(const BoxSettings& settings);
BoxSettings boxSettingsIn(const JsonField& record);

OrderedJson recordOf(const BoxCalibrator& calibrator);
BoxCalibrator calibratorIn(const JsonField& record);

} // namespace oodscope
