#pragma once

#include <filesystem>
#include <functional>
#include <ostream>

namespace oodscope {

/// Lets `write` fill a new file beside `file`, then renames it, so that a kill or a full disk leaves the old
/// one whole. A link is followed, and a pipe, a device or standard output is written in place.
/// Throws InputError with the system's reason.
void replaceFile(const std::filesystem::path& file, const std::function<void(std::ostream&)>& write);

} // namespace oodscope
