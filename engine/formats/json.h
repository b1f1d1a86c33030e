#pragma once

#include <nlohmann/json.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace oodscope {

/// Parsing and destroying do not recurse, but copying and printing do: hold a user's JSON by reference.
using Json = nlohmann::json;
/// For what we write and people read: keys stay in the order given.
using OrderedJson = nlohmann::ordered_json;

inline constexpr std::uint64_t longestJson = std::uint64_t{16} << 20;

/// Names that come from a file system need not be UTF-8, and must not make a save fail.
inline std::string compactText(const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

inline std::string indentedText(const OrderedJson& value) {
    return value.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

template <typename Value>
OrderedJson orNull(const std::optional<Value>& value) {
    return value ? OrderedJson(*value) : OrderedJson();
}

/// Stray bytes become U+FFFD, as they do in JSON that we write.
inline std::string validUtf8(const std::string& text) {
    return Json::parse(compactText(text)).get<std::string>();
}

} // namespace oodscope
