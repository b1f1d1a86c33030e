#pragma once

#include "core/preprocessing.h"

// What tests/generators/model_fixtures.py gives its models.
namespace oodscope::test {

inline constexpr Preprocessing fixturePreprocessing{
    .size = {34, 27}, .crop = 1, .mean = {0.4, 0.5, 0.6}, .std = {0.2, 0.25, 0.3}};

inline std::vector<std::uint8_t> fixturePixels(std::size_t image) {
    std::vector<std::uint8_t> pixels(fixturePreprocessing.size.area() * Picture::channels);
    for (std::size_t index = 0; index < pixels.size(); ++index) {
        pixels[index] =
            static_cast<std::uint8_t>((index * (7 + 4 * image) + index / 97) % (256 - 70 * image));
    }
    return pixels;
}

} // namespace oodscope::test
