#include "score/parts/clipping.h"

#include "score/linear_layer.h"

#include <algorithm>
#include <cmath>

namespace oodscope {
namespace {

/// Interpolates between order statistics, as NumPy does, holding only the largest activations.
Statistics fitAnew(const Fitting& fitting) {
    constexpr double quantile = 0.99;
    const auto total = static_cast<std::size_t>(fitting.count() * fitting.width());
    const double position = quantile * static_cast<double>(total - 1);
    const std::size_t needed = total - static_cast<std::size_t>(position);

    std::vector<float> largest;
    float floor = -HUGE_VALF;
    const auto trim = [&] {
        std::ranges::nth_element(largest, largest.begin() + static_cast<std::ptrdiff_t>(needed) - 1,
                                 std::greater{});
        largest.resize(needed);
        floor = largest.back();
    };
    for (std::size_t index = 0; index < fitting.images().rows.size(); ++index) {
        std::ranges::copy_if(fitting.images().at(index).features, std::back_inserter(largest),
                             [&](float activation) { return activation > floor; });
        if (largest.size() >= 2 * needed) {
            trim();
        }
    }
    trim();
    largest.pop_back();
    Statistics statistics;
    statistics.set("ceiling", std::lerp(double{floor}, double{std::ranges::min(largest)},
                                        position - std::floor(position)));
    return statistics;
}

} // namespace

void fitCeiling(const Fitting& fitting, Statistics& statistics) {
    statistics.include(fitting.shared("ceiling", fitAnew));
}

at::Tensor clippedLogits(const Statistics& statistics, const OutputBatch& batch) {
    return logitsOf(statistics, batch.features.clamp_max(statistics.number("ceiling")));
}

} // namespace oodscope
