#pragma once

#include "core/snapshot.h"

namespace oodscope {

/// Images that the model sees alike, pixel for pixel, in two sets.
struct SetOverlap {
    SetId set{};
    SetId other{};
    std::size_t images = 0; ///< Of `set`, copies included.
    std::string example;    ///< The path of one of them, and of its twin in `other`.
    std::string twin;
};

} // namespace oodscope
