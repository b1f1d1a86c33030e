#pragma once

#include "core/picture.h"
#include "core/preprocessing.h"

#include <cstdint>
#include <span>

namespace oodscope::images {

/// One axis of a resize: it goes to `resized` pixels, of which `length` are kept, from `first` on.
struct Window {
    std::int64_t resized = 0;
    std::int64_t first = 0;
    int length = 0;

    static Window whole(int length) { return {length, 0, length}; }
};

/// An antialiased resize and a crop in one, rounded as Pillow does it. Only the pixels that are
/// kept are computed, so a thin strip costs no more than a square.
void resample(const Picture& picture, Window columns, Window rows, Interpolation interpolation,
              std::span<std::uint8_t> rgb);

} // namespace oodscope::images
