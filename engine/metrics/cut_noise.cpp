#include "metrics/cut_noise.h"

#include "metrics/cut.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace oodscope {

Estimate quantileCutRange(std::span<const double> id, double cut) {
    const Estimate rejected = shareOf(countBelow(id, cut), id.size());
    const auto cutRejecting = [&](double share) {
        const auto rank = static_cast<std::size_t>(std::lround(share * static_cast<double>(id.size())));
        return cutDownTo(id, id[std::min(rank, id.size() - 1)]);
    };
    // Resampling shifts the rank by as much either way, whereas Wilson's interval leans towards a half.
    const double reach = (rejected.high - rejected.low) / 2;
    return {cut, std::min(cut, cutRejecting(std::max(rejected.value - reach, 0.0))),
            std::max(cut, cutRejecting(rejected.value + reach))};
}

Estimate resampledCutRange(double cut, const std::function<double(std::mt19937_64&)>& cutOfResample) {
    // Of 79 draws, the second from each end leaves 2.5 % outside.
    std::array<double, 79> cuts{};
    std::mt19937_64 random(cuts.size()); // Fixed, so that the same images give the same figures.
    std::ranges::generate(cuts, [&] { return cutOfResample(random); });
    std::ranges::sort(cuts);
    return {cut, std::min(cut, cuts[1]), std::max(cut, cuts[cuts.size() - 2])};
}

Estimate withCutNoise(Estimate rejected, std::span<const double> scores, Estimate cut) {
    const auto movedBy = [&](double from, double to) {
        return static_cast<double>(countBelow(scores, to) - countBelow(scores, from)) /
               static_cast<double>(scores.size());
    };
    const double down = std::hypot(rejected.value - rejected.low, movedBy(cut.low, cut.value));
    const double up = std::hypot(rejected.high - rejected.value, movedBy(cut.value, cut.high));
    return {rejected.value, std::max(rejected.value - down, 0.0), std::min(rejected.value + up, 1.0)};
}

} // namespace oodscope
