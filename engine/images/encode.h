#pragma once

#include "core/picture.h"

#include <filesystem>

namespace oodscope {

/// Whether encoded() can give the format that this name promises.
bool canEncodeAs(const std::filesystem::path& name);

/// A file's bytes, with nothing lost. A JPEG loses the little that it must at its highest quality.
std::vector<std::uint8_t> encoded(Picture picture, const std::filesystem::path& name);

/// Small, and for showing only.
std::string encodeJpeg(Picture picture);

void writePng(const std::filesystem::path& file, Picture picture);

} // namespace oodscope
