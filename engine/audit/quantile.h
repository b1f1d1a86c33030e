#pragma once

#include <algorithm>
#include <vector>

namespace oodscope {

/// The value that this share of them lie below. There must be at least one.
template <typename Value>
Value quantileOf(std::vector<Value> values, double share) {
    const auto place =
        values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, place);
    return *place;
}

} // namespace oodscope
