#pragma once

#include "core/box_calibrator.h"
#include "core/recorded_rates.h"
#include "core/snapshot.h"
#include "core/threshold_goal.h"

#include <filesystem>

namespace oodscope {

/// A cut on a snapshot's active score, and what is known of it.
struct CutRecord {
    double cut = 0;
    ThresholdGoal goal;
    std::string remark;
    /// As in DecisionRule.
    std::optional<double> idKept;
    std::size_t idImages = 0;
    /// In the order of Snapshot::sets.
    std::vector<std::optional<RecordedRate>> setRates;
    std::optional<BoxRule> boxes; ///< A detector's only.
};

/// Writes the arrays and then the JSON, and then removes arrays that only the replaced JSON named.
/// Throws InputError with the system's reason.
void writeThresholdFile(const std::filesystem::path& file, const Snapshot& snapshot, const CutRecord& record);

} // namespace oodscope
