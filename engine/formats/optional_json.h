#pragma once

#include "formats/json.h"

// Fields to and from JSON, where null stands for an empty optional. The readers throw Json::exception.
namespace oodscope {

Json jsonOf(const auto& value) {
    return value;
}

template <typename Value>
Json jsonOf(const std::optional<Value>& value) {
    return value ? Json(*value) : Json();
}

void readInto(const Json& json, auto& value) {
    json.get_to(value);
}

template <typename Value>
void readInto(const Json& json, std::optional<Value>& value) {
    value = json.is_null() ? std::nullopt : std::optional(json.get<Value>());
}

} // namespace oodscope
