#pragma once

#include "core/share.h"

#include <cmath>
#include <limits>

namespace oodscope {

/// Resamples of a handful of images differ too little, and would give an interval that is far too narrow.
constexpr std::size_t fewestImagesForAnInterval = 20;

inline Estimate withoutInterval(double value) {
    constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
    return {value, unknown, unknown};
}

inline bool hasInterval(const Estimate& estimate) {
    return !std::isnan(estimate.low);
}

} // namespace oodscope
