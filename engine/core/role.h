#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace oodscope {

enum class Role : std::uint8_t {
    Fit,   ///< A sample of the training data.
    Id,    ///< Held-out in-distribution images; the threshold comes from these.
    Ood,   ///< Known outliers; nothing is fitted or tuned on them.
    Audit, ///< Images to judge.
};

inline constexpr std::array allRoles{Role::Fit, Role::Id, Role::Ood, Role::Audit};

constexpr std::string_view nameOf(Role role) {
    constexpr std::array<std::string_view, allRoles.size()> names{"fit", "id", "ood", "audit"};
    return names.at(static_cast<std::size_t>(role));
}

} // namespace oodscope
