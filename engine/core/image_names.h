#pragma once

#include "core/text.h"

#include <string_view>

namespace oodscope {

inline bool hasImageExtension(std::string_view name) {
    using namespace std::string_view_literals;
    // Those from "heic" on are not decoded. They were meant as images, so they fail aloud and are not
    // skipped.
    constexpr std::array extensions{"jpg"sv, "jpeg"sv, "jpe"sv, "jfif"sv, "png"sv,  "apng"sv, "webp"sv,
                                    "tif"sv, "tiff"sv, "bmp"sv, "gif"sv,  "avif"sv, "heic"sv, "heif"sv,
                                    "jxl"sv, "jp2"sv,  "ppm"sv, "pgm"sv,  "pbm"sv,  "pnm"sv};
    const std::size_t dot = name.rfind('.');
    return dot != std::string_view::npos &&
           std::ranges::find(extensions, asciiLower(std::string(name.substr(dot + 1)))) != extensions.end();
}

} // namespace oodscope
