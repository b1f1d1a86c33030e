#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <string>

namespace oodscope {

/// The shortest text that reads back as the same number, in any locale.
inline std::string exactText(double value) {
    std::array<char, 32> buffer{};
    return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value).ptr};
}

/// Lowers A to Z only, so that it is the same in any locale.
inline std::string asciiLower(std::string text) {
    std::ranges::transform(text, text.begin(), [](char c) {
        return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    });
    return text;
}

} // namespace oodscope
