#pragma once

#include "core/snapshot.h"

#include <optional>
#include <vector>

namespace oodscope {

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

struct DetectionRow {
    std::size_t score = 0; ///< Index into Snapshot::scores.
    SetId outliers{};
    Detection figures;
};

/// What an export or a summary says of a snapshot, beyond what the snapshot holds.
struct Report {
    std::vector<std::size_t> scores; ///< The active one first.
    std::optional<double> threshold;
    std::optional<Verdicts> verdicts; ///< With a threshold.
    std::vector<DetectionRow> detection;
};

} // namespace oodscope
