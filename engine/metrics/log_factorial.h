#pragma once

#include <cmath>

namespace oodscope {

inline double logFactorial(double count) {
    int sign = 0; // std::lgamma writes this to a global, which threads would share.
    return lgamma_r(count + 1, &sign);
}

} // namespace oodscope
