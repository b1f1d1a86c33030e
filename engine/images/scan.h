#pragma once

#include "core/image_list.h"

#include <filesystem>
#include <stop_token>

namespace oodscope {

bool hasImageExtension(const std::filesystem::path& file);

/// Lists everything under `root`, following links once each. ImageList::root is its canonical path.
/// Throws InputError when `root` is not a readable folder, and Cancelled.
ImageList scanFolder(const std::filesystem::path& root, const std::stop_token& stop = {});

} // namespace oodscope
