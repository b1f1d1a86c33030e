#pragma once

#include "core/share.h"
#include "core/snapshot.h"
#include "core/threshold_goal.h"
#include "metrics/selective_risk.h"

#include <span>
#include <vector>

// The active score of the images that a cut is chosen on and measured on.
namespace oodscope {

struct IdImage {
    double score = 0;
    ContentId content{};
    SetId set{};
    std::int32_t label = noLabel;
    std::int32_t predicted = 0;
};

/// The scored images of all id sets, by rising score. Copies of an image count once.
std::vector<IdImage> idSample(const Snapshot& snapshot);

std::vector<double> scoresIn(std::span<const IdImage> sample);
/// Those with a label.
std::vector<GradedScore> gradedIn(std::span<const IdImage> sample);

/// The cut, with no range if it is a quantile of the ID scores: its noise and their rate's are then the same.
Estimate cutAsIdMeetsIt(const ThresholdGoal& goal, Estimate cut);

} // namespace oodscope
