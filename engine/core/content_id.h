#pragma once

#include <cstdint>

namespace oodscope {

/// A hash of the pixels that the model was given. Copies of an image share it, whatever their names, and so
/// always land on the same side of a split.
enum class ContentId : std::uint64_t {};

/// One of `parts` equally likely parts. Splits with different seeds are independent.
constexpr std::uint64_t partOf(ContentId content, std::uint64_t parts, std::uint64_t seed) {
    // SplitMix64's finaliser.
    std::uint64_t bits = static_cast<std::uint64_t>(content) + (seed + 1) * 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return (bits ^ (bits >> 31)) % parts;
}

/// Whatever is chosen by looking at outliers is chosen on this half, and reported on the other.
constexpr bool isInChoosingHalf(ContentId content) {
    constexpr std::uint64_t seed = 1;
    return partOf(content, 2, seed) == 0;
}

} // namespace oodscope
