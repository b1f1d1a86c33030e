#pragma once

#include <cstddef>
#include <filesystem>
#include <span>

namespace oodscope {

/// Unpacks an archive held in memory into `folder`. Throws InputError.
void unpackZip(std::span<const std::byte> archive, const std::filesystem::path& folder);

} // namespace oodscope
