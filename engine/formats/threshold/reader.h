#pragma once

#include "core/decision_rule.h"
#include "formats/threshold/arrays.h"

#include <filesystem>

namespace oodscope {

/// Reads the JSON and its arrays. Throws an InputError that names the file at fault.
DecisionRule readThresholdFile(const std::filesystem::path& file);

/// The arrays that a threshold file names; none when it is not one that we can read.
std::optional<ArraysReference> arraysNamedBy(const std::filesystem::path& file);

} // namespace oodscope
