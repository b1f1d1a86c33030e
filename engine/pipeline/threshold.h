#pragma once

#include "core/report.h"
#include "core/share.h"
#include "core/snapshot.h"
#include "core/threshold_goal.h"

#include <optional>
#include <stop_token>
#include <string>

// From a goal to a cut on the active score, and what that cut flags.
namespace oodscope {

struct CutChoice {
    /// With the range in which other samples of images would have put it; a FixedCut has no such range.
    std::optional<Estimate> cut;
    /// Sentences for the user. With no cut: why, and what to do. With one: a caution, or nothing.
    std::string remark;

    std::optional<double> value() const { return cut ? std::optional(cut->value) : std::nullopt; }
};

/// KeepShare holds on average over samples of ID images; KeepConfidently and CapError hold for 95 % of
/// samples. LeastCost looks only at the choosing half. Throws InputError for a number out of range.
CutChoice chooseCut(const Snapshot& snapshot, const ThresholdGoal& goal, const std::stop_token& stop = {});
/// Whether chooseCut() costs only binary searches. If not, call it off the interface thread.
bool isQuickToChoose(const ThresholdGoal& goal);
/// Throws an InputError that names the number out of range.
void checkGoal(const ThresholdGoal& goal);
/// A lower-case clause: "keep 95 % of ID".
std::string describeGoal(const ThresholdGoal& goal);

/// Binary searches, so it may run on every mouse move.
Verdicts verdictsAt(const Snapshot& snapshot, double threshold);

/// The share of all ID images that the goal's cut rejects, and of one set's. The intervals include the cut's
/// own noise. None with no scores. Binary searches, on images that may have set the cut: see heldOutRates().
std::optional<Estimate> idRejection(const Snapshot& snapshot, const ThresholdGoal& goal, Estimate cut);
std::optional<Estimate> setRejection(const SetView& set, const ThresholdGoal& goal, Estimate cut);

/// The ood set with the lowest AUROC; a mean would hide the near outliers.
std::optional<SetId> hardestOutlierSet(const Snapshot& snapshot);

} // namespace oodscope
