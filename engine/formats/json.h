#pragma once

#include <nlohmann/json.hpp>

#include <cstdint>
#include <string>

namespace oodscope {

/// Parsing and destroying do not recurse, but copying and printing do: hold a user's JSON by reference.
using Json = nlohmann::json;

inline constexpr std::uint64_t longestJson = std::uint64_t{16} << 20;

/// Names that come from a file system need not be UTF-8, and must not make a save fail.
inline std::string compactText(const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

} // namespace oodscope
