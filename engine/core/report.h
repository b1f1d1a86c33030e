#pragma once

#include "core/snapshot.h"

#include <optional>
#include <vector>

namespace oodscope {

struct SetVerdicts {
    SetId set{};
    std::size_t scored = 0;
    std::size_t flagged = 0; ///< Scoring below the threshold.
    /// How many would be flagged if every image were in-distribution. None with no ID rate to go by.
    std::optional<double> expectedByChance;

    /// The same, for some of its images.
    std::optional<double> expectedAmong(std::size_t images) const {
        return expectedByChance && scored > 0
                   ? std::optional(*expectedByChance * static_cast<double>(images) /
                                   static_cast<double>(scored))
                   : std::nullopt;
    }
};

struct Verdicts {
    std::optional<double> idKept;  ///< The share of ID images at or above the threshold.
    std::vector<SetVerdicts> sets; ///< In the order of Snapshot::sets.
    /// Totals over the sets that are judged: all but fit.
    std::size_t flagged = 0;
    std::optional<double> expectedByChance;
};

} // namespace oodscope
