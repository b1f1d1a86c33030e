#pragma once

#include "core/picture.h"

#include <array>

namespace oodscope {

/// What an audit reads from an image's own pixels, with no model. It is cached byte for byte.
struct ImageMeasures {
    static constexpr int side = 32;
    static constexpr int colourSide = side / 2;

    std::array<std::uint32_t, 4> pixelHash{};
    PixelSize size;
    /// About how many pixels the sharpest edges span, with the longest side at 256 or less.
    float edgeWidth = 0;
    /// Grey levels from 0 to 255, with the outer hundredth of the pixels left out on each side.
    float darkest = 0;
    float brightest = 0;
    float clipped = 0; ///< The share of pixels that are white, or nearly so.
    float range = 0;   ///< The widest difference between two pixels in one channel, specks aside.
    /// The picture stretched to a square: Y, then Cr and Cb.
    std::array<std::uint8_t, std::size_t{side} * side> luma{};
    std::array<std::array<std::uint8_t, std::size_t{colourSide} * colourSide>, 2> chroma{};
};

} // namespace oodscope
