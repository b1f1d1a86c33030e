#pragma once

#include "core/snapshot.h"

#include <optional>
#include <vector>

// The numbers behind the plots of the active score. Their cost does not grow with the number of images.
namespace oodscope {

struct ScoreRange {
    double low = 0;
    double high = 0;
};

/// From the lowest to the highest score in any set. None until an image is scored.
std::optional<ScoreRange> scoreRange(const Snapshot& snapshot);

/// Counts in equal bins [low, high) across `range`; the last bin also holds range.high.
std::vector<std::size_t> scoreHistogram(const SetView& set, ScoreRange range, int bins);

/// From (0, 0) to (1, 1), thinned to about a thousand points. Empty without ID images or outliers.
std::vector<RocPoint> rocCurve(const Snapshot& snapshot, const SetView& outliers);

} // namespace oodscope
