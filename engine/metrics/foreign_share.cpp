#include "metrics/foreign_share.h"

#include "core/share.h"
#include "metrics/excess_rejection.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace oodscope {

ForeignShare estimateForeignShare(std::span<const double> idScores, std::span<const double> scores) {
    constexpr std::array quantiles{0.002, 0.01, 0.05, 0.2, 0.5};
    constexpr double widening = 2.326 / 1.96; // From 2.5 % on one side to a fifth of 5 %.
    ForeignShare share;
    double bestBound = -HUGE_VAL;
    for (const double quantile : quantiles) {
        const double cut =
            idScores[static_cast<std::size_t>(quantile * static_cast<double>(idScores.size()))];
        const auto below = [cut](std::span<const double> sorted) {
            return RejectionCount{
                static_cast<std::size_t>(std::ranges::lower_bound(sorted, cut) - sorted.begin()),
                sorted.size()};
        };
        const RejectionCount own = below(scores);
        const RejectionCount id = below(idScores);
        const ForeignShare here{.pValue =
                                    std::min(1.0, quantiles.size() * chanceOfSoManyRejections(own, id))};
        share.pValue = std::min(share.pValue, here.pValue);

        // A new ID image falls below the k-th lowest of n with a chance of k ÷ (n + 1).
        const Estimate chance = shareOf(id.rejected + 1, id.images + 1);
        const Estimate seen = shareOf(own.rejected, own.images);
        const double excess = seen.value - chance.value;
        // Newcombe's interval for a difference of two shares.
        const double bound =
            (excess - widening * std::hypot(seen.value - seen.low, chance.high - chance.value)) /
            (1 - chance.value);
        if (here.isBeyondChance() && bound > bestBound) {
            bestBound = bound;
            share.estimate = std::max(0.0, excess / (1 - chance.value));
            share.atLeast = std::max(0.0, bound);
        }
    }
    return share;
}

} // namespace oodscope
