#pragma once

#include "ui/compare/second_model.h"
#include "ui/state/shared_state.h"

namespace oodscope {

/// The window's model and perhaps a second one, each with its own score and threshold.
class LabModels {
public:
    /// `changed` is called when the second model, its score or its threshold may have.
    LabModels(SharedState& shared, const std::function<void()>& changed);

    SecondModel& second() { return second_; }
    const SecondModel& second() const { return second_; }

    /// Keeps the second model on the window's sets, score and goal. Where it cannot give that score, it takes
    /// its head's own, or else the default.
    void follow();
    /// Whether the second model, if there is one, has caught up and is at rest.
    bool isSettled() const;

    /// Those that can class a picture. It is empty unless the window's can.
    std::vector<SnapshotPtr> usable() const;
    /// None when the scores of `source`, which may be an older snapshot, are on another scale.
    std::optional<double> thresholdOf(std::size_t model, const Snapshot& source) const;

private:
    SharedState& shared_;
    SecondModel second_;
    ThresholdSetting secondSetting_;
    SnapshotPtr judged_; ///< What secondSetting_ follows.
    ThresholdGoal goal_;
    std::string wantedScore_;
};

} // namespace oodscope
