#pragma once

#include "core/snapshot.h"

namespace oodscope {

constexpr std::string_view nameOf(SetOrigin origin) {
    constexpr std::array<std::string_view, 3> names{"folder", "part", "stand-in"};
    return names.at(static_cast<std::size_t>(origin));
}

} // namespace oodscope
