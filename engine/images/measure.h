#pragma once

#include "core/image_measures.h"

#include <string>

namespace oodscope {

/// All but the hash of the pixels.
ImageMeasures measure(const Picture& picture);

std::string encodeJpeg(Picture picture);

} // namespace oodscope
