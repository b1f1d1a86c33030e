#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace oodscope::images {

enum class Format : std::uint8_t { Jpeg, Png, Tiff, WebP, Bmp, Gif, Avif };

/// How many of a file's first bytes tell its format.
inline constexpr std::size_t signatureLength = 64;

std::optional<Format> formatOf(std::string_view head);

/// The name of an image format that we know but do not decode, such as "HEIC"; otherwise empty.
std::string_view unsupportedFormatOf(std::string_view head);

} // namespace oodscope::images
