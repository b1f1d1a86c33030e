#pragma once

#include "core/snapshot.h"

#include <optional>
#include <vector>

// What a threshold on the active score does. All of it is binary searches, so it may run on every mouse move.
namespace oodscope {

inline constexpr double defaultKeep = 0.95;

/// The cut that keeps, on average, the share `keep` of new ID images. None with too few of them.
std::optional<double> thresholdKeeping(const Snapshot& snapshot, double keep);
/// The fewest ID images with which thresholdKeeping() has an answer.
std::size_t idImagesNeededToKeep(double keep);

struct SetVerdicts {
    SetId set{};
    std::size_t scored = 0;
    std::size_t flagged = 0; ///< Scoring below the threshold.
    /// How many would be flagged if every image were in-distribution. None with no ID images.
    std::optional<double> expectedByChance;
};

struct Verdicts {
    std::optional<double> idKept;  ///< The share of ID images at or above the threshold.
    std::vector<SetVerdicts> sets; ///< In the order of Snapshot::sets.
    /// Totals over the sets that are judged: all but fit.
    std::size_t flagged = 0;
    std::optional<double> expectedByChance;
};

Verdicts verdictsAt(const Snapshot& snapshot, double threshold);

/// The ood set with the lowest AUROC; a mean would hide the near outliers.
std::optional<SetId> hardestOutlierSet(const Snapshot& snapshot);

} // namespace oodscope
