#include "metrics/cut.h"

#include "metrics/binomial.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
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

double cutBetween(double firstRejected, double lastKept) {
    const double halfway = std::midpoint(firstRejected, lastKept);
    return halfway > firstRejected ? halfway : lastKept; // Neighbouring doubles have nothing between them.
}

double cutDownTo(std::span<const double> scores, double lastKept) {
    const std::size_t rejected = countBelow(scores, lastKept);
    return rejected == 0 ? justBelowAll(scores) : cutBetween(scores[rejected - 1], lastKept);
}

std::optional<double> cutKeeping(std::span<const double> id, double keep) {
    requireShare(keep);
    const std::size_t rank = rankFromTop(keep, id.size());
    return rank > id.size() ? std::nullopt : std::optional(cutDownTo(id, id[id.size() - rank]));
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

std::optional<double> cutKeepingConfidently(std::span<const double> id, double keep) {
    requireShare(keep);
    // The score with r below it keeps too few only if at most r scores fell in the lowest 1 − keep of all.
    const auto rejected = std::views::iota(std::size_t{0}, id.size());
    const auto safe =
        std::ranges::partition_point(
            rejected,
            [&](std::size_t count) { return binomialAtMost(count, id.size(), 1 - keep) <= allowedRisk; }) -
        rejected.begin();
    return safe == 0 ? std::nullopt : std::optional(cutDownTo(id, id[static_cast<std::size_t>(safe) - 1]));
}

std::size_t scoresNeededToKeepConfidently(double keep) {
    requireShare(keep);
    return trialsToRuleOut(1 - keep, allowedRisk);
}

} // namespace oodscope
