#pragma once

#include "store/kept_array.h"

#include <functional>

namespace oodscope {

/// The `count` values that `compute` gives, from the cache if it has them. With no key, always afresh.
template <typename Value>
std::vector<Value> remembered(std::optional<Digest> key, std::size_t count,
                              const std::function<std::vector<Value>()>& compute) {
    if (!key || count == 0) {
        return compute();
    }
    if (auto kept = keptValues<Value>(*key, count)) {
        return std::move(*kept);
    }
    std::vector<Value> values = compute();
    keepBytes(*key, std::as_bytes(std::span(values)));
    return values;
}

} // namespace oodscope
