#include "pipeline/work/id_sample.h"

#include <algorithm>
#include <unordered_set>

namespace oodscope {

std::vector<IdImage> idSample(const Snapshot& snapshot) {
    std::vector<IdImage> sample;
    sample.reserve(snapshot.idScores->size());
    for (const SetView& set : snapshot.sets) {
        const SetColumns& columns = *set.columns;
        for (std::size_t index = 0; set.role == Role::Id && index < columns.state.size(); ++index) {
            if (set.isScored(index)) {
                sample.push_back({columns.scores[snapshot.activeScore][index], columns.content[index], set.id,
                                  set.labelOf(index), columns.predicted[index]});
            }
        }
    }
    if (sample.size() > snapshot.idScores->size()) {
        std::unordered_set<ContentId> seen;
        std::erase_if(sample, [&](const IdImage& image) { return !seen.insert(image.content).second; });
    }
    // Stable, so that resampling meets tied images in the same order with any standard library.
    std::ranges::stable_sort(sample, {}, &IdImage::score);
    return sample;
}

std::vector<double> scoresIn(std::span<const IdImage> sample) {
    std::vector<double> scores(sample.size());
    std::ranges::transform(sample, scores.begin(), &IdImage::score);
    return scores;
}

std::vector<GradedScore> gradedIn(std::span<const IdImage> sample) {
    std::vector<GradedScore> graded;
    for (const IdImage& image : sample) {
        if (image.label != noLabel) {
            graded.push_back({image.score, image.label != image.predicted});
        }
    }
    return graded;
}

Estimate cutAsIdMeetsIt(const ThresholdGoal& goal, Estimate cut) {
    const bool isQuantile =
        std::holds_alternative<KeepShare>(goal) || std::holds_alternative<KeepConfidently>(goal);
    return isQuantile ? Estimate{cut.value, cut.value, cut.value} : cut;
}

} // namespace oodscope
