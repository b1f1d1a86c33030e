#include "ui/state/readings.h"

#include "core/precision_trial.h"

#include <array>

namespace oodscope {

bool sameModel(const Snapshot& one, const Snapshot& other) {
    if (!one.model || !other.model) {
        return !one.model && !other.model;
    }
    return one.model->hash == other.model->hash && one.model->preprocessing == other.model->preprocessing &&
           keyOf(one.model->precision) == keyOf(other.model->precision);
}

bool sameScale(const Snapshot& one, const Snapshot& other) {
    return one.activeScore == other.activeScore &&
           one.scores[one.activeScore].scale == other.scores[other.activeScore].scale &&
           sameModel(one, other);
}

bool isEmpty(const Snapshot& snapshot) {
    return !snapshot.model && !snapshot.boxes && snapshot.sets.empty();
}

bool awaitsRulesScore(const Snapshot& snapshot) {
    return snapshot.rule && snapshot.activeScore != snapshot.chosenScore;
}

bool hasDecomposition(const Snapshot& snapshot) {
    return snapshot.model && snapshot.model->decomposition != Decomposition::None;
}

std::optional<double> activeScoreOf(const Snapshot& snapshot, ImageRef image) {
    const SetView* set = snapshot.find(image.set);
    if (set == nullptr || !set->isScored(image.index)) {
        return std::nullopt;
    }
    return set->columns->scores[snapshot.activeScore][image.index];
}

std::filesystem::path fileOf(const SetView& set, std::size_t index) {
    return set.images->root / set.images->paths[index];
}

std::vector<const SetView*> setsWhere(const Snapshot& snapshot,
                                      const std::function<bool(const SetView&)>& wanted) {
    std::vector<const SetView*> sets;
    for (const SetView& set : snapshot.sets) {
        if (wanted(set)) {
            sets.push_back(&set);
        }
    }
    return sets;
}

std::vector<const SetView*> plottedSets(const Snapshot& snapshot, const ImageFilter& filter) {
    return setsWhere(snapshot, [&](const SetView& set) {
        return set.counts.scored > 0 && (snapshot.showsByDefault(set) || filter.set == set.id);
    });
}

SetCounts totalCounts(const Snapshot& snapshot) {
    SetCounts total;
    for (const SetView& set : snapshot.sets) {
        total += set.counts;
    }
    return total;
}

double flaggedShare(const SetVerdicts& verdicts) {
    return verdicts.scored == 0
               ? 0
               : static_cast<double>(verdicts.flagged) / static_cast<double>(verdicts.scored);
}

QString verdictText(Verdict verdict) {
    constexpr std::array texts{"", "✓ accepted", "▲ flagged"};
    return texts.at(static_cast<std::size_t>(verdict));
}

} // namespace oodscope
