#include "metrics/cut.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace oodscope {
namespace {

void requireShare(double keep) {
    if (!(keep > 0 && keep < 1)) {
        throw std::invalid_argument("the share to keep must lie between 0 and 1");
    }
}

/// ⌈keep·(count + 1)⌉ for the decimal that `keep` stands for: in doubles, 0.07 × 100 is just above 7.
std::size_t rankFromTop(double keep, std::size_t count) {
    constexpr double roundingAllowance = 1 - 1e-15;
    return static_cast<std::size_t>(std::ceil(keep * static_cast<double>(count + 1) * roundingAllowance));
}

/// With no lower score to move towards, the cut drops by enough to outlast a network's fp32 rounding.
double justBelowAll(std::span<const double> scores) {
    constexpr double margin = 1e-4;
    const double magnitude = std::max(std::abs(scores.front()), std::abs(scores.back()));
    return scores.front() - margin * (magnitude > 0 ? magnitude : 1);
}

} // namespace

std::size_t countBelow(std::span<const double> scores, double cut) {
    return static_cast<std::size_t>(std::ranges::lower_bound(scores, cut) - scores.begin());
}

std::optional<double> cutKeeping(std::span<const double> id, double keep) {
    requireShare(keep);
    const std::size_t rank = rankFromTop(keep, id.size());
    if (rank > id.size()) {
        return std::nullopt;
    }
    const double lastKept = id[id.size() - rank];
    const std::size_t rejected = countBelow(id, lastKept);
    if (rejected == 0) {
        return justBelowAll(id);
    }
    const double firstRejected = id[rejected - 1];
    const double halfway = std::midpoint(firstRejected, lastKept);
    return halfway > firstRejected ? halfway : lastKept; // Neighbouring doubles have nothing between them.
}

std::size_t scoresNeededToKeep(double keep) {
    requireShare(keep);
    // This is ⌈keep ÷ (1 − keep)⌉, but found by cutKeeping's own rule, so that the two cannot round apart.
    std::size_t tooFew = 0;
    auto enough = static_cast<std::size_t>(2 / (1 - keep));
    while (enough - tooFew > 1) {
        const std::size_t count = std::midpoint(tooFew, enough);
        (rankFromTop(keep, count) > count ? tooFew : enough) = count;
    }
    return enough;
}

} // namespace oodscope
