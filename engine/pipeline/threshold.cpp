#include "pipeline/threshold.h"

#include "metrics/cut.h"

namespace oodscope {

std::optional<double> thresholdKeeping(const Snapshot& snapshot, double keep) {
    return cutKeeping(*snapshot.idScores, keep);
}

std::size_t idImagesNeededToKeep(double keep) {
    return scoresNeededToKeep(keep);
}

Verdicts verdictsAt(const Snapshot& snapshot, double threshold) {
    Verdicts verdicts;
    const std::vector<double>& id = *snapshot.idScores;
    if (!id.empty()) {
        verdicts.idKept =
            static_cast<double>(id.size() - countBelow(id, threshold)) / static_cast<double>(id.size());
    }
    const auto byChance = [&](std::size_t images) {
        return verdicts.idKept ? std::optional((1 - *verdicts.idKept) * static_cast<double>(images))
                               : std::nullopt;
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
