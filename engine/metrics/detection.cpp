#include "metrics/detection.h"

#include "metrics/cut.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>

namespace oodscope {
namespace {

using Scores = std::span<const double>;

constexpr double infinity = std::numeric_limits<double>::infinity();

double ratio(std::uint64_t part, std::uint64_t whole) {
    return static_cast<double>(part) / static_cast<double>(whole);
}

/// ⌈0.95 count⌉.
std::size_t rankAt95(std::size_t count) {
    return (95 * count + 99) / 100;
}

double highestOfBoth(Scores first, Scores second) {
    return std::max(first.empty() ? -infinity : first.back(), second.empty() ? -infinity : second.back());
}

/// Removes the highest score of both sides from one of them, and says how often it was there.
std::size_t dropTop(Scores& scores, double top) {
    const auto lower =
        std::find_if(scores.rbegin(), scores.rend(), [&](double score) { return score < top; });
    const auto dropped = static_cast<std::size_t>(lower - scores.rbegin());
    scores = scores.first(scores.size() - dropped);
    return dropped;
}

/// AUROC and both AUPRs, in one walk down the distinct scores.
Detection measureAreas(Scores id, Scores outliers) {
    const std::size_t n = id.size();
    const std::size_t m = outliers.size();
    std::uint64_t halfWins = 0;
    double precisionsIn = 0;
    double precisionsOut = 0;
    while (!id.empty() || !outliers.empty()) {
        const double step = highestOfBoth(id, outliers);
        const double precisionOut = ratio(outliers.size(), outliers.size() + id.size());
        const std::size_t idHere = dropTop(id, step);
        const std::size_t outliersHere = dropTop(outliers, step);
        const std::size_t idKept = n - id.size();
        const double precisionIn = ratio(idKept, idKept + m - outliers.size());

        halfWins += idHere * (2 * outliers.size() + outliersHere);
        precisionsIn += static_cast<double>(idHere) * precisionIn;
        precisionsOut += static_cast<double>(outliersHere) * precisionOut;
    }
    return {.auroc = ratio(halfWins, 2 * n * m),
            .auprIn = precisionsIn / static_cast<double>(n),
            .auprOut = precisionsOut / static_cast<double>(m)};
}

/// Every distinct score, falling; none when there are more than `most`.
std::optional<std::vector<double>> everyStep(Scores id, Scores outliers, std::size_t most) {
    std::vector<double> steps;
    while (!id.empty() || !outliers.empty()) {
        if (steps.size() == most) {
            return std::nullopt;
        }
        steps.push_back(highestOfBoth(id, outliers));
        id = id.first(countBelow(id, steps.back()));
        outliers = outliers.first(countBelow(outliers, steps.back()));
    }
    return steps;
}

/// Evenly spaced quantiles of each side, falling, so that neither axis has a long stretch without a point.
std::vector<double> spreadSteps(Scores id, Scores outliers, std::size_t count) {
    const std::size_t intervals = std::max<std::size_t>(count / 2, 2) - 1;
    std::vector<double> steps;
    for (const Scores side : {id, outliers}) {
        for (std::size_t quantile = 0; quantile <= intervals; ++quantile) {
            steps.push_back(side[quantile * (side.size() - 1) / intervals]);
        }
    }
    std::ranges::sort(steps, std::greater());
    steps.erase(std::ranges::unique(steps).begin(), steps.end());
    return steps;
}

double shareAccepted(Scores scores, double threshold) {
    return ratio(scores.size() - countBelow(scores, threshold), scores.size());
}

} // namespace

double thresholdAtTpr95(Scores id) {
    return id[id.size() - rankAt95(id.size())];
}

std::optional<Detection> measureDetection(Scores id, Scores outliers) {
    if (id.empty() || outliers.empty()) {
        return std::nullopt;
    }
    Detection detection = measureAreas(id, outliers);
    detection.thresholdAtTpr95 = thresholdAtTpr95(id);
    detection.tnrAtTpr95 = ratio(countBelow(outliers, detection.thresholdAtTpr95), outliers.size());
    const double lastCaught = outliers[rankAt95(outliers.size()) - 1];
    detection.fpr95OodPositive = ratio(countBelow(id, std::nextafter(lastCaught, infinity)), id.size());
    return detection;
}

std::vector<RocPoint> rocPoints(Scores id, Scores outliers, std::size_t mostPoints) {
    if (id.empty() || outliers.empty()) {
        return {};
    }
    auto steps = everyStep(id, outliers, mostPoints);
    if (!steps) {
        steps = spreadSteps(id, outliers, mostPoints);
    }
    // The origin's threshold is finite, so that it can be dragged to and exported like any other.
    std::vector<RocPoint> points{{.threshold = std::nextafter(steps->front(), infinity)}};
    points.reserve(steps->size() + 1);
    for (const double step : *steps) {
        points.push_back({step, shareAccepted(outliers, step), shareAccepted(id, step)});
    }
    return points;
}

std::vector<PrPoint> prPoints(Scores id, Scores outliers, Positives positives, std::size_t mostPoints) {
    std::vector<RocPoint> cuts = rocPoints(id, outliers, mostPoints);
    if (positives == Positives::Outliers) {
        std::ranges::reverse(cuts);
    }
    std::vector<PrPoint> points;
    for (const RocPoint& cut : cuts) {
        const std::size_t idBelow = countBelow(id, cut.threshold);
        const std::size_t outliersBelow = countBelow(outliers, cut.threshold);
        const bool findsId = positives == Positives::Id;
        const std::size_t right = findsId ? id.size() - idBelow : outliersBelow;
        const std::size_t wrong = findsId ? outliers.size() - outliersBelow : idBelow;
        if (right + wrong > 0) {
            points.push_back({ratio(right, (findsId ? id : outliers).size()), ratio(right, right + wrong)});
        }
    }
    return points;
}

} // namespace oodscope
