#pragma once

#include "formats/json.h"

#include <string_view>

namespace oodscope {

inline constexpr int deepestJson = 32;
inline constexpr std::size_t mostJsonValues = 1'000'000;

/// Parses a user's JSON in bounded time and memory. Throws FileFault beyond the limits, and the parser's own
/// exceptions for what is not JSON.
Json parseBounded(std::string_view text);
/// The same, but what is not JSON gives a discarded value.
Json parseOrDiscard(std::string_view text);

} // namespace oodscope
