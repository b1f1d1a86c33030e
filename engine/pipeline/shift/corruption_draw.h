#pragma once

#include "core/content_id.h"
#include "core/corruption.h"
#include "formats/hash.h"

namespace oodscope {

struct CorruptionDraw {
    Corruption corruption;
    std::uint64_t seed = 0; ///< For its own chance.
};

/// What chance gives the image with this path in its folder, as in CorCOCO.
inline CorruptionDraw drawCorruption(const std::string& path, std::uint64_t seed,
                                     std::span<const CorruptionKind> kinds = allCorruptionKinds) {
    const std::uint64_t own =
        partOf(ContentId{digestOf(std::as_bytes(std::span(path))).low}, UINT64_MAX, seed);
    return {{kinds[partOf(ContentId{own}, kinds.size(), 0)],
             1 + static_cast<int>(partOf(ContentId{own}, Corruption::highestSeverity, 1))},
            own};
}

} // namespace oodscope
