#pragma once

#include "core/image_list.h"
#include "core/picture.h"

#include <filesystem>
#include <functional>

// Safe on any number of threads. Failures are InputError, with a clause such as "the file ends early".
namespace oodscope {

/// Decodes a file by its content and lends the picture to `use`. Threads wait their turn when the pictures
/// on loan are too large together, which is why this returns none. Gives the stamp of the file as it was
/// read. `use` must not decode another file.
FileStamp withPicture(const std::filesystem::path& file, const std::function<void(const Picture&)>& use);

/// Shrunk to fit `longestSide` and never enlarged. For showing only: it may take shortcuts.
Picture decodePreview(const std::filesystem::path& file, int longestSide);

} // namespace oodscope
