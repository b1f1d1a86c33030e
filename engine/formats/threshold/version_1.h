#pragma once

#include "formats/json.h"

// What the writer and the reader must agree on. Files of this version open in every later release.
namespace oodscope {

inline constexpr int thresholdVersion = 1;

/// How a file becomes pixels. A release that decodes otherwise must say so here.
inline OrderedJson decodingRules() {
    return {{"frame", "first"},        {"exif_orientation", "apply"}, {"colour", "rgb8"},
            {"icc_profile", "ignore"}, {"sixteen_bit", "rescale"},    {"transparency", "over_white"},
            {"unreadable", "reject"}};
}

} // namespace oodscope
