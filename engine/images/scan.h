#pragma once

#include "core/image_list.h"

#include <filesystem>
#include <span>
#include <stop_token>

namespace oodscope {

/// Lists everything under `root`, following links once each. ImageList::root is its canonical path.
/// Throws InputError when `root` is not a readable folder, and Cancelled.
ImageList scanFolder(const std::filesystem::path& root, const std::stop_token& stop = {});

/// Lists just these, each once, under the innermost folder that holds them all. Throws as scanFolder() does.
ImageList scanFiles(std::span<const std::filesystem::path> files, const std::stop_token& stop = {});

} // namespace oodscope
