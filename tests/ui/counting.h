#pragma once

#include "core/snapshot.h"

#include <algorithm>
#include <functional>
#include <vector>

// What the window should show, worked out the slow and plain way from the columns, with no engine code.
namespace oodscope::test {

inline double scoreOf(const Snapshot& snapshot, ImageRef image) {
    return snapshot.find(image.set)->columns->scores[snapshot.activeScore][image.index];
}

/// The scored images outside fit that meet a condition, by set and index.
inline std::vector<ImageRef> imagesWhere(const Snapshot& snapshot,
                                         const std::function<bool(ImageRef)>& meets) {
    std::vector<ImageRef> images;
    for (const SetView& set : snapshot.sets) {
        for (std::uint32_t index = 0; index < set.images->size(); ++index) {
            if (set.role != Role::Fit && set.isScored(index) && meets({set.id, index})) {
                images.push_back({set.id, index});
            }
        }
    }
    return images;
}

inline std::vector<double> scoresOf(const Snapshot& snapshot, const SetView& set) {
    std::vector<double> scores;
    for (const ImageRef image : imagesWhere(snapshot, [&](ImageRef other) { return other.set == set.id; })) {
        scores.push_back(scoreOf(snapshot, image));
    }
    return scores;
}

inline double percentBelow(const std::vector<double>& scores, double cut) {
    return 100.0 * std::ranges::count_if(scores, [cut](double score) { return score < cut; }) / scores.size();
}

inline double percentAuroc(const std::vector<double>& id, const std::vector<double>& outliers) {
    double wins = 0;
    for (const double inside : id) {
        for (const double outside : outliers) {
            wins += inside > outside ? 1 : inside == outside ? 0.5 : 0;
        }
    }
    return 100 * wins / (id.size() * outliers.size());
}

inline double cutAtTpr95(std::vector<double> id) {
    std::ranges::sort(id, std::greater());
    return id[(95 * id.size() + 99) / 100 - 1];
}

inline std::vector<ImageRef> inSetOrder(std::vector<ImageRef> images) {
    std::ranges::sort(images);
    return images;
}

} // namespace oodscope::test
