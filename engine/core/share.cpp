#include "core/share.h"

#include <cmath>

namespace oodscope {

Estimate shareOf(std::size_t part, std::size_t whole) {
    constexpr double z = 1.959963984540054;
    const auto count = static_cast<double>(whole);
    const double share = static_cast<double>(part) / count;
    const double shrink = 1 + z * z / count;
    const double centre = (share + z * z / (2 * count)) / shrink;
    const double reach = z * std::sqrt(share * (1 - share) / count + z * z / (4 * count * count)) / shrink;
    return {share, part == 0 ? 0 : centre - reach, part == whole ? 1 : centre + reach};
}

} // namespace oodscope
