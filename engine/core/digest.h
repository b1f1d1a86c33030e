#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>

namespace oodscope {

/// A 128-bit hash that tells contents apart. It is no defence against forgery.
struct Digest {
    std::uint64_t high = 0;
    std::uint64_t low = 0;

    auto operator<=>(const Digest&) const = default;
};

} // namespace oodscope
