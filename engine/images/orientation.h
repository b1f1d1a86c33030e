#pragma once

#include "core/picture.h"

#include <cstdint>
#include <string_view>

namespace oodscope::images {

/// What sets stored pixels upright: first the transposition, then the flips.
struct Orientation {
    bool transposed = false;
    bool flippedLeftRight = false;
    bool flippedTopBottom = false;

    /// From the value of the EXIF and TIFF tag, 1 to 8. Viewers take any other as upright.
    static Orientation fromTag(std::uint32_t tag);
    /// From an EXIF block, with or without its "Exif" prefix. A damaged block leaves the pixels as they are.
    static Orientation fromExif(std::string_view exif);

    /// Adds a quarter turn anticlockwise, after all else.
    void turnLeft();
};

void setUpright(Picture& picture, Orientation orientation);

} // namespace oodscope::images
