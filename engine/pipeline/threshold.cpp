#include "pipeline/threshold.h"

#include "metrics/cut.h"
#include "metrics/cut_noise.h"
#include "pipeline/work/id_sample.h"
#include "pipeline/work/rule_chance.h"

namespace oodscope {
namespace {

std::optional<Estimate> rejectionOf(std::span<const double> scores, Estimate cut) {
    if (scores.empty()) {
        return std::nullopt;
    }
    return withCutNoise(shareOf(countBelow(scores, cut.value), scores.size()), scores, cut);
}

} // namespace

std::optional<Estimate> idRejection(const Snapshot& snapshot, const ThresholdGoal& goal, Estimate cut) {
    return rejectionOf(*snapshot.idScores, cutAsIdMeetsIt(goal, cut));
}

std::optional<Estimate> setRejection(const SetView& set, const ThresholdGoal& goal, Estimate cut) {
    return rejectionOf(*set.sortedScores, set.role == Role::Id ? cutAsIdMeetsIt(goal, cut) : cut);
}

Verdicts verdictsAt(const Snapshot& snapshot, double threshold) {
    Verdicts verdicts;
    const std::vector<double>& id = *snapshot.idScores;
    if (!id.empty()) {
        verdicts.idKept =
            static_cast<double>(id.size() - countBelow(id, threshold)) / static_cast<double>(id.size());
    }
    const std::optional<double> byRule = keptByRule(snapshot, threshold);
    const std::optional<double> kept = byRule ? byRule : verdicts.idKept;
    const auto byChance = [&](std::size_t images) {
        return kept ? std::optional((1 - *kept) * static_cast<double>(images)) : std::nullopt;
    };
    std::size_t judged = 0;
    for (const SetView& set : snapshot.sets) {
        const std::size_t scored = set.sortedScores->size();
        verdicts.sets.push_back({set.id, scored, countBelow(*set.sortedScores, threshold), byChance(scored)});
        if (set.role != Role::Fit) {
            judged += scored;
            verdicts.flagged += verdicts.sets.back().flagged;
        }
    }
    verdicts.expectedByChance = byChance(judged);
    return verdicts;
}

std::optional<SetId> hardestOutlierSet(const Snapshot& snapshot) {
    const SetView* hardest = nullptr;
    for (const SetView& set : snapshot.sets) {
        if (set.detection && (hardest == nullptr || set.detection->auroc < hardest->detection->auroc)) {
            hardest = &set;
        }
    }
    return hardest != nullptr ? std::optional(hardest->id) : std::nullopt;
}

} // namespace oodscope
