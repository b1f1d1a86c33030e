#pragma once

#include "core/share.h"

#include <functional>
#include <random>
#include <span>
#include <vector>

// Other images would have given another cut. Here a cut is an Estimate: its value, and the range in which
// 95 % of those other cuts would lie. Scores are sorted ascending.
namespace oodscope {

/// For a cut that is an order statistic of `id`, which is not empty.
Estimate quantileCutRange(std::span<const double> id, double cut);

/// For any other cut. `cutOfResample` chooses again, on data that it has passed through resampled().
Estimate resampledCutRange(double cut, const std::function<double(std::mt19937_64&)>& cutOfResample);

/// Each value twice or not at all. That varies as drawing with replacement does, and keeps the order.
template <class Value>
std::vector<Value> resampled(const std::vector<Value>& values, std::mt19937_64& random) {
    std::vector<Value> drawn;
    drawn.reserve(values.size());
    for (const Value& value : values) {
        if ((random() & 1) != 0) {
            drawn.insert(drawn.end(), 2, value);
        }
    }
    return drawn.empty() ? values : drawn;
}

/// Widens the interval of a share of `scores` below the cut by how far the cut's range moves that share.
Estimate withCutNoise(Estimate rejected, std::span<const double> scores, Estimate cut);

} // namespace oodscope
