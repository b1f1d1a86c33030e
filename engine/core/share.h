#pragma once

#include <cstddef>

namespace oodscope {

/// A measured figure with its 95 % confidence interval.
struct Estimate {
    double value = 0;
    double low = 0;
    double high = 0;
};

/// `part` of `whole` images, with Wilson's interval. `whole` is not 0.
Estimate shareOf(std::size_t part, std::size_t whole);

} // namespace oodscope
