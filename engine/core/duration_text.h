#pragma once

#include <cmath>
#include <format>
#include <string>

namespace oodscope {

/// "40 s", "12 min" or "2 h 5 min": no more exact than a forecast can be.
inline std::string roughDuration(double seconds) {
    const long long minutes = std::llround(seconds / 60);
    return seconds < 90   ? std::format("{:.0f} s", std::ceil(seconds))
           : minutes < 90 ? std::format("{} min", minutes)
                          : std::format("{} h {} min", minutes / 60, minutes % 60);
}

} // namespace oodscope
