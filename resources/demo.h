#pragma once

#include <cstddef>
#include <span>

namespace oodscope {

/// The embedded demo's models and images, as a zip archive that lives as long as the program.
std::span<const std::byte> demoArchive();

} // namespace oodscope
