#pragma once

#include "core/decision_rule.h"
#include "core/snapshot.h"
#include "core/threshold_goal.h"

#include <filesystem>
#include <memory>
#include <string>

// A threshold on its way to production, and back. docs/threshold-file.md has the format.
namespace oodscope {

/// Why no threshold on this score can ever be exported, in a sentence; empty when one can.
std::string whyNeverExportable(const ScoreInfo& score);
/// Why exportThreshold() would refuse now, in a sentence; empty when it would not. It works out the goal's
/// cut, so it costs what that does.
std::string whyNotExportable(const Snapshot& snapshot, const ThresholdGoal& goal);

/// Writes `file` and its arrays, which go beside it under a name made from their hash. The previous pair
/// stays whole until the new one is. Throws InputError with the reason. Call it off the interface thread.
void exportThreshold(const Snapshot& snapshot, const ThresholdGoal& goal, const std::filesystem::path& file);

/// For Session::applyRule. Throws InputError with the reason. Call it off the interface thread.
std::shared_ptr<const DecisionRule> readThreshold(const std::filesystem::path& file);

/// Whether `rejected` of `scored` images is far more than the rule rejected of its ID images: beyond the
/// noise of both counts, and by enough to matter. Quick.
bool isRejectedFarMoreThanId(const DecisionRule& rule, std::size_t rejected, std::size_t scored);

} // namespace oodscope
