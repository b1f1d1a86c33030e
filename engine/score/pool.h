#pragma once

#include "score/output_rows.h"

#include <stop_token>
#include <string>

namespace oodscope {

/// The id images together with one other set, and a base score for each.
struct Pool {
    /// With fewer images, a line through them says nothing.
    static constexpr std::size_t leastImages = 20;

    OutputRows images;
    std::vector<double> base;
    std::stop_token stop;
};

struct PoolScores {
    std::vector<double> values; ///< In the pool's order.
    std::string note;
};

} // namespace oodscope
