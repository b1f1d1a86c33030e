#include "metrics/detection_intervals.h"

#include "metrics/cut.h"
#include "metrics/detection.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <random>

namespace oodscope {
namespace {

using Scores = std::span<const double>;
using Random = std::mt19937_64;
using Gamma = std::gamma_distribution<double>;
using Replicates = std::vector<double>;

constexpr std::size_t replicates = 1000;
constexpr std::size_t replicatesInATail = replicates / 40;
constexpr double infinity = std::numeric_limits<double>::infinity();
/// Jeffreys' prior. Resampling alone never draws a case worse than the worst seen, and so is certain of a
/// perfect separation of ten images.
constexpr double unseenImages = 0.5;

Estimate between(double value, Replicates forLow, Replicates forHigh) {
    const auto low = forLow.begin() + replicatesInATail;
    const auto high = forHigh.end() - 1 - replicatesInATail;
    std::ranges::nth_element(forLow, low);
    std::ranges::nth_element(forHigh, high);
    return {value, std::clamp(*low, 0.0, value), std::clamp(*high, value, 1.0)};
}

std::size_t countAtMost(Scores scores, double cut) {
    return countBelow(scores, std::nextafter(cut, infinity));
}

/// The share of `judged` images beyond a cut that leaves out 5 % of `cutting` others. `beyond(k)` counts
/// those beyond the k-th most extreme of the others, from 0.
Estimate estimateBeyondCut(double value, std::size_t cutting, std::size_t judged, const auto& beyond,
                           Random& random) {
    std::binomial_distribution<std::size_t> pastTrueCut(cutting, 0.05);
    Replicates shares(replicates);
    for (double& share : shares) {
        // The true cut lies somewhere between two neighbouring images.
        const std::size_t past = pastTrueCut(random);
        const std::size_t count = std::uniform_int_distribution<std::size_t>(
            past == 0 ? 0 : beyond(past - 1), past == cutting ? judged : beyond(past))(random);
        const double part = Gamma(static_cast<double>(count) + unseenImages)(random);
        share = part / (part + Gamma(static_cast<double>(judged - count) + unseenImages)(random));
    }
    return between(value, shares, shares);
}

/// The weight of each side's images within a stretch of scores.
struct Band {
    double id = 0;
    double outliers = 0;
    bool isOneStep = true;
};

/// Bands hold single images at both ends of a side, where one image can move an area, and widen inwards.
void appendEdges(Scores side, std::vector<double>& edges) {
    const std::size_t widest = std::max<std::size_t>(side.size() / 16, 1);
    for (std::size_t rank = 0; 2 * rank <= side.size();
         rank += std::clamp<std::size_t>(rank / 2, 1, widest)) {
        for (const double score : {side[rank], side[side.size() - 1 - rank]}) {
            edges.push_back(score);
            if (rank == 0 || countAtMost(side, score) - countBelow(side, score) > 1) {
                edges.push_back(std::nextafter(score, infinity));
            }
        }
    }
}

/// By falling score, between two empty bands that stand for the scores above and below all that were seen.
std::vector<Band> bandsOf(Scores id, Scores outliers) {
    std::vector<double> edges;
    appendEdges(id, edges);
    appendEdges(outliers, edges);
    std::ranges::sort(edges, std::greater());
    std::vector<Band> bands(1);
    for (const double edge : edges) {
        const Scores idHere = id.subspan(countBelow(id, edge));
        const Scores outliersHere = outliers.subspan(countBelow(outliers, edge));
        if (!idHere.empty() || !outliersHere.empty()) {
            bands.push_back({static_cast<double>(idHere.size()), static_cast<double>(outliersHere.size()),
                             (idHere.empty() || idHere.back() == edge) &&
                                 (outliersHere.empty() || outliersHere.back() == edge)});
        }
        id = id.first(id.size() - idHere.size());
        outliers = outliers.first(outliers.size() - outliersHere.size());
    }
    bands.emplace_back();
    return bands;
}

/// AUROC, AUPR-in and AUPR-out.
using Areas = std::array<double, 3>;

/// Precision depends on the ratio of the sets' sizes, so each side's weights are scaled back to its size.
Areas areasOf(const std::vector<Band>& bands, double n, double m) {
    Band total;
    for (const Band& band : bands) {
        total.id += band.id;
        total.outliers += band.outliers;
    }
    const double idScale = n / total.id;
    const double outlierScale = m / total.outliers;
    constexpr double tiny = 1e-9; // Keeps a band with no weight from dividing by 0.
    Areas sums{};
    Band above;
    for (const Band& band : bands) {
        const double id = band.id * idScale;
        const double outliers = band.outliers * outlierScale;
        const double reached = band.isOneStep ? 1 : 0.5; // Of its band, by the band's average image.
        const double idFound = above.id + reached * id;
        const double outliersFound = std::max(m - above.outliers - (1 - reached) * outliers, 0.0);
        const double idLost = std::max(n - above.id - (1 - reached) * id, 0.0);
        sums[0] += id * (m - above.outliers - outliers / 2);
        sums[1] += id * idFound / (idFound + above.outliers + reached * outliers + tiny);
        sums[2] += outliers * outliersFound / (outliersFound + idLost + tiny);
        above.id += id;
        above.outliers += outliers;
    }
    return {sums[0] / (n * m), sums[1] / n, sums[2] / m};
}

/// The Bayesian bootstrap gives each image an exponential weight, so a band's weight is one gamma draw.
std::array<Estimate, 3> estimateAreas(const Areas& exact, Scores id, Scores outliers, Random& random) {
    const auto n = static_cast<double>(id.size());
    const auto m = static_cast<double>(outliers.size());
    std::vector<Band> bands = bandsOf(id, outliers);
    const Areas banded = areasOf(bands, n, m);
    std::vector<std::pair<double*, Gamma>> weights;
    for (Band& band : bands) {
        for (double* weight : {&band.id, &band.outliers}) {
            if (*weight > 0) {
                weights.emplace_back(weight, Gamma(*weight));
            }
        }
    }
    Gamma unseen(unseenImages);
    std::array<Replicates, 3> worst;
    std::array<Replicates, 3> best;
    const auto record = [&](std::array<Replicates, 3>& into, Band top, Band bottom) {
        bands.front() = top;
        bands.back() = bottom;
        const Areas areas = areasOf(bands, n, m);
        for (std::size_t area = 0; area < areas.size(); ++area) {
            into[area].push_back(areas[area] + exact[area] - banded[area]);
        }
    };
    for (std::size_t replicate = 0; replicate < replicates; ++replicate) {
        for (auto& [weight, gamma] : weights) {
            *weight = gamma(random);
        }
        const Band unseenId{.id = unseen(random)};
        const Band unseenOutlier{.outliers = unseen(random)};
        record(worst, unseenOutlier, unseenId);
        record(best, unseenId, unseenOutlier);
    }
    return {between(exact[0], worst[0], best[0]), between(exact[1], worst[1], best[1]),
            between(exact[2], worst[2], best[2])};
}

} // namespace

std::optional<DetectionEstimates> estimateDetection(Scores id, Scores outliers) {
    const std::optional<Detection> exact = measureDetection(id, outliers);
    if (!exact) {
        return std::nullopt;
    }
    Random random(1); // NOLINT(bugprone-random-generator-seed): the same scores give the same intervals.
    const auto [auroc, auprIn, auprOut] =
        estimateAreas({exact->auroc, exact->auprIn, exact->auprOut}, id, outliers, random);
    const auto outliersRejected = [&](std::size_t rank) { return countBelow(outliers, id[rank]); };
    const auto idKept = [&](std::size_t rank) {
        return id.size() - countAtMost(id, outliers[outliers.size() - 1 - rank]);
    };
    const Estimate tnr =
        estimateBeyondCut(exact->tnrAtTpr95, id.size(), outliers.size(), outliersRejected, random);
    const Estimate kept =
        estimateBeyondCut(1 - exact->fpr95OodPositive, outliers.size(), id.size(), idKept, random);
    const double fpr = exact->fpr95OodPositive;
    return DetectionEstimates{
        .auroc = auroc,
        .tnrAtTpr95 = tnr,
        .fpr95OodPositive = {fpr, std::min(1 - kept.high, fpr), std::max(1 - kept.low, fpr)},
        .auprIn = auprIn,
        .auprOut = auprOut};
}

} // namespace oodscope
