#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace oodscope {

struct PixelSize {
    int width = 0;
    int height = 0;

    std::size_t area() const { return static_cast<std::size_t>(width) * static_cast<std::size_t>(height); }
    bool operator==(const PixelSize&) const = default;
};

/// Upright 8-bit RGB, row after row with no padding.
struct Picture {
    static constexpr int channels = 3;

    PixelSize size;
    std::vector<std::uint8_t> rgb;
};

} // namespace oodscope
