#pragma once

#include "core/picture.h"

#include <cstdint>

namespace oodscope {

/// In the pixels of the upright picture, from its top left corner.
struct Box {
    double x = 0;
    double y = 0;
    double width = 0;
    double height = 0;

    double area() const { return width * height; }
    Box scaled(double across, double down) const {
        return {x * across, y * down, width * across, height * down};
    }

    bool operator==(const Box&) const = default;
};

/// What a detector claims.
struct FoundBox {
    Box box;
    std::int32_t classIndex = 0;
    double score = 0; ///< Its own confidence, from 0 to 1.
};

/// What the annotations say.
struct TrueBox {
    Box box;
    std::int32_t classIndex = 0;
    bool isCrowd = false; ///< A region with many objects, where no box is right or wrong.
};

} // namespace oodscope
