#pragma once

#include "core/report.h"
#include "core/snapshot.h"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace oodscope {

struct ExportChoices {
    /// Indices into Snapshot::scores. The active score is always written, and first: it gives the verdict.
    std::vector<std::size_t> scores;
    std::optional<double> threshold;
};

/// Every score that the model can give.
std::vector<std::size_t> availableScores(const Snapshot& snapshot);

/// Sorts each score that is asked for, so call it off the interface thread.
Report reportOn(const Snapshot& snapshot, const ExportChoices& choices);

/// Both replace the file whole or not at all, and throw with the reason. Call them off the interface thread.
void exportCsv(const Snapshot& snapshot, const ExportChoices& choices, const std::filesystem::path& file);
void exportJson(const Snapshot& snapshot, const ExportChoices& choices, const std::filesystem::path& file);

} // namespace oodscope
