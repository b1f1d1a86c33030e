#pragma once

#include "core/image_measures.h"

namespace oodscope {

/// All but the hash of the pixels.
ImageMeasures measure(const Picture& picture);

/// Its grey levels, stretched to a square.
std::vector<std::uint8_t> greySquareOf(const Picture& picture, int side);

} // namespace oodscope
