#pragma once

#include "core/report.h"
#include "core/snapshot.h"
#include "core/threshold_goal.h"

#include <optional>
#include <vector>

// What a threshold on the active score does. All of it is binary searches, so it may run on every mouse move.
namespace oodscope {

/// The cut that keeps, on average, the share `keep` of new ID images. None with too few of them.
std::optional<double> thresholdKeeping(const Snapshot& snapshot, double keep);
/// The fewest ID images with which thresholdKeeping() has an answer.
std::size_t idImagesNeededToKeep(double keep);

Verdicts verdictsAt(const Snapshot& snapshot, double threshold);

/// The ood set with the lowest AUROC; a mean would hide the near outliers.
std::optional<SetId> hardestOutlierSet(const Snapshot& snapshot);

} // namespace oodscope
