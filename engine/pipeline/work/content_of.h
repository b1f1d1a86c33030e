#pragma once

#include "core/content_id.h"
#include "formats/hash.h"

namespace oodscope {

inline ContentId contentOf(std::span<const std::uint8_t> pixels) {
    return ContentId{digestOf(std::as_bytes(pixels)).low};
}

} // namespace oodscope
