#pragma once

#include "core/outputs.h"
#include "core/preprocessing.h"

#include <algorithm>
#include <cstdint>
#include <span>

namespace oodscope {

/// Made-up inputs whose outputs tell one model, with its normalisation, from any other.
inline constexpr int checkImageCount = 2;

/// A detector that takes any size is spared its largest.
inline PixelSize checkImageSize(const Preprocessing& preprocessing) {
    const int side = std::min({256, preprocessing.size.width, preprocessing.size.height});
    return preprocessing.resize == Resize::Within ? PixelSize{side, side} : preprocessing.size;
}

/// Stored threshold files depend on this formula, and the manual states it.
inline void drawCheckImage(int image, PixelSize size, std::span<std::uint8_t> rgb) {
    auto value = rgb.begin();
    for (std::int64_t y = 0; y < size.height; ++y) {
        for (std::int64_t x = 0; x < size.width; ++x) {
            for (std::int64_t channel = 0; channel < 3; ++channel) {
                *value++ =
                    static_cast<std::uint8_t>((3 + 2 * channel) * x + 5 * y + image * x * y + 85 * channel);
            }
        }
    }
}

/// One check image's outputs, among rows such as ModelInfo::checkRows.
inline ImageOutputs checkOutputs(const OutputLayout& layout, std::span<const float> rows, std::size_t image) {
    return layout.split(rows.subspan(image * layout.rowWidth(), layout.rowWidth()));
}

} // namespace oodscope
