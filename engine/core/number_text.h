#pragma once

#include <charconv>
#include <cmath>
#include <optional>
#include <string_view>

namespace oodscope {

/// None unless all of the text is a finite number of that type. It is the same in any locale.
template <typename Number>
std::optional<Number> parsed(std::string_view text) {
    Number number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() && std::isfinite(number)
               ? std::optional(number)
               : std::nullopt;
}

} // namespace oodscope
