#pragma once

#include <filesystem>
#include <functional>
#include <ostream>

namespace oodscope {

/// Lets `write` fill a new file beside `file`, then renames it, so that a kill or a full disk leaves the old
/// one whole.
void replaceFile(const std::filesystem::path& file, const std::function<void(std::ostream&)>& write);

} // namespace oodscope
