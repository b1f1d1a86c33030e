#pragma once

#include "core/outputs.h"

#include <optional>

namespace oodscope {

class InputFile;

/// All its bytes, read-only, for as long as the pointer lives. Throws std::system_error.
std::shared_ptr<const void> contentsOf(const InputFile& file);

/// The rows, mapped from a temporary file that has no name, so that the system can take their memory back
/// and nothing outlasts the program. None when the disk refuses.
std::optional<OutputChunk> spillToDisk(std::span<const float> rows);

} // namespace oodscope
