#pragma once

#include "core/snapshot.h"

#include <format>

namespace oodscope {

/// Tells a set from any other in this process. Its id is not enough, since a mirrored set brings its own.
inline std::string identityOf(const SetView& set) {
    return std::format("{} {} ", static_cast<std::uint32_t>(set.id),
                       static_cast<const void*>(set.images.get()));
}

} // namespace oodscope
