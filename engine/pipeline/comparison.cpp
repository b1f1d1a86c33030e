#include "pipeline/comparison.h"

#include "core/error.h"
#include "metrics/detection.h"
#include "metrics/detection_intervals.h"
#include "pipeline/work/scores_of.h"

namespace oodscope {
namespace {

using Scores = std::vector<double>;

Scores sortedId(const Snapshot& snapshot, std::size_t score, ImagePart part) {
    Scores values = idScoresOf(snapshot, score, part);
    std::ranges::sort(values);
    return values;
}

std::vector<Comparison> compareWith(const Snapshot& snapshot, std::size_t score, std::span<const SetId> sets,
                                    ImagePart part, const std::stop_token& stop) {
    constexpr std::size_t mostPoints = 600;
    std::vector<Comparison> comparisons;
    if (!snapshot.scores.at(score).isReady) {
        return comparisons;
    }
    throwIfStopped(stop);
    const Scores id = sortedId(snapshot, score, part);
    for (const SetId set : sets) {
        throwIfStopped(stop);
        const Scores outliers = sortedScoresOf(*snapshot.find(set), score, part);
        if (const auto figures = estimateDetection(id, outliers)) {
            comparisons.push_back({set, id.size(), outliers.size(), *figures, thresholdAtTpr95(id),
                                   rocPoints(id, outliers, mostPoints),
                                   prPoints(id, outliers, Positives::Id, mostPoints),
                                   prPoints(id, outliers, Positives::Outliers, mostPoints)});
        }
    }
    return comparisons;
}

std::vector<SetId> outlierSets(const Snapshot& snapshot) {
    std::vector<SetId> sets;
    for (const SetView& set : snapshot.sets) {
        if (set.role == Role::Ood && set.counts.scored > 0) {
            sets.push_back(set.id);
        }
    }
    return sets;
}

bool liesInBothHalves(const SetView& set) {
    std::size_t choosing = 0;
    for (std::size_t index = 0; index < set.columns->state.size(); ++index) {
        choosing += set.isScored(index) && isInChoosingHalf(set.columns->content[index]) ? 1 : 0;
    }
    return choosing > 0 && choosing < set.counts.scored;
}

} // namespace

std::optional<Comparison> compareScore(const Snapshot& snapshot, std::size_t score, SetId outliers,
                                       const std::stop_token& stop) {
    if (snapshot.find(outliers) == nullptr) {
        return std::nullopt;
    }
    std::vector<Comparison> one = compareWith(snapshot, score, {&outliers, 1}, ImagePart::Whole, stop);
    return one.empty() ? std::nullopt : std::optional(std::move(one.front()));
}

std::vector<Comparison> compareWithEachSet(const Snapshot& snapshot, std::size_t score,
                                           const std::stop_token& stop) {
    return compareWith(snapshot, score, outlierSets(snapshot), ImagePart::Whole, stop);
}

std::vector<SetId> decidingSets(const Snapshot& snapshot) {
    std::vector<SetId> real = outlierSets(snapshot);
    std::erase_if(real, [&](SetId set) { return snapshot.find(set)->origin == SetOrigin::StandIn; });
    return real.empty() ? outlierSets(snapshot) : real;
}

const Comparison* against(std::span<const Comparison> comparisons, SetId outliers) {
    const auto found = std::ranges::find(comparisons, outliers, &Comparison::outliers);
    return found == comparisons.end() ? nullptr : &*found;
}

std::optional<double> meanOver(std::span<const SetId> sets, std::span<const Comparison> comparisons,
                               Estimate DetectionEstimates::* figure) {
    double sum = 0;
    for (const SetId set : sets) {
        const Comparison* comparison = against(comparisons, set);
        if (comparison == nullptr) {
            return std::nullopt;
        }
        sum += (comparison->figures.*figure).value;
    }
    return sets.empty() ? std::nullopt : std::optional(sum / static_cast<double>(sets.size()));
}

std::optional<BestScore> pickBestScore(const Snapshot& snapshot, std::span<const std::size_t> among,
                                       const std::stop_token& stop) {
    std::vector<SetId> sets = decidingSets(snapshot);
    std::erase_if(sets, [&](SetId set) { return !liesInBothHalves(*snapshot.find(set)); });
    BestScore best;
    double highest = -1;
    for (std::size_t score = 0; score < snapshot.scores.size() && !sets.empty(); ++score) {
        const ScoreInfo& info = snapshot.scores[score];
        if (!info.isReady || info.isProvisional || info.kind == ScoreKind::Pooled ||
            (!among.empty() && std::ranges::find(among, score) == among.end())) {
            continue;
        }
        throwIfStopped(stop);
        const Scores id = sortedId(snapshot, score, ImagePart::Choosing);
        if (id.empty()) {
            return std::nullopt;
        }
        double sum = 0;
        for (const SetId set : sets) {
            sum +=
                measureDetection(id, sortedScoresOf(*snapshot.find(set), score, ImagePart::Choosing))->auroc;
        }
        ++best.candidates;
        if (sum > highest) {
            highest = sum;
            best.score = score;
        }
    }
    if (best.candidates == 0) {
        return std::nullopt;
    }
    best.heldOut = compareWith(snapshot, best.score, sets, ImagePart::Reporting, stop);
    best.defaultHeldOut = compareWith(snapshot, 0, sets, ImagePart::Reporting, stop);
    return best.heldOut.empty() ? std::nullopt : std::optional(std::move(best));
}

} // namespace oodscope
