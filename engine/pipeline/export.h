#pragma once

#include "core/findings.h"
#include "pipeline/comparison.h"

#include <filesystem>
#include <optional>
#include <vector>

namespace oodscope {

struct ExportChoices {
    /// Indices into Snapshot::scores; those that are not ready are left out. The active score is always
    /// written, and first: it gives the verdict.
    std::vector<std::size_t> scores;
    std::optional<ThresholdGoal> goal; ///< With none, there are no verdicts.
    Binning binning = Binning::EqualWidth;
    std::optional<BestScore> picked;      ///< When that is how the active score was chosen.
    std::shared_ptr<const Review> review; ///< Of the same snapshot and goal. May be null.
};

/// Every score that the model and sets can give.
std::vector<std::size_t> availableScores(const Snapshot& snapshot);

/// These pass over the images, so call them off the interface thread. They throw with the reason.
Findings findingsOn(SnapshotPtr snapshot, const ExportChoices& choices);

/// Each replaces the file whole or not at all. With a threshold file in force, the CSV also has a row for
/// each image that failed.
void exportCsv(const Snapshot& snapshot, const ExportChoices& choices, const std::filesystem::path& file);
void exportJson(const Snapshot& snapshot, const ExportChoices& choices, const std::filesystem::path& file);
void exportFindings(const Findings& findings, const std::filesystem::path& file);

} // namespace oodscope
