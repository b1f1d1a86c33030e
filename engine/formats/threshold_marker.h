#pragma once

#include <filesystem>
#include <string_view>

namespace oodscope {

/// The value of a threshold file's "format" key.
inline constexpr std::string_view thresholdFormatName = "oodscope-threshold";

/// Whether the file says that it is a threshold file, whole or not. False when it cannot be read.
bool isMarkedAsThreshold(const std::filesystem::path& file);

} // namespace oodscope
