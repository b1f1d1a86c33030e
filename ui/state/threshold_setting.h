#pragma once

#include "pipeline/held_out_rates.h"
#include "pipeline/threshold.h"
#include "ui/common/latest_job.h"

#include <functional>
#include <optional>
#include <stop_token>

namespace oodscope {

/// What the user asked of the threshold, and the cut that it gives in the newest snapshot. A goal that takes
/// a pass over the images is worked out off the interface thread; until then the cut before it stands.
class ThresholdSetting {
public:
    /// `arrived` is called when such a cut is ready. Give it a snapshot to follow() before anything else.
    explicit ThresholdSetting(std::function<void()> arrived);
    ~ThresholdSetting() { stop_.request_stop(); }

    /// These two do nothing while a threshold file is in force.
    void aimFor(const ThresholdGoal& goal);
    void snapToTpr95();
    void follow(SnapshotPtr snapshot);

    /// A threshold file's cut and the TPR95 marker come as a FixedCut.
    ThresholdGoal goal() const;
    bool isSnapped() const { return isSnapped_; }
    bool isBusy() const { return job_.isBusy(); }
    const CutChoice& choice() const { return outcome_.choice; }

    /// Where the goal looked at outliers, these come from the half of the images that it did not see.
    std::optional<Estimate> idKept() const;
    std::optional<Estimate> rejected(const SetView& set) const;
    bool reportsOnHalf() const { return outcome_.reported.has_value(); }

private:
    struct Outcome {
        SnapshotPtr snapshot;
        ThresholdGoal goal;
        CutChoice choice;
        std::optional<HeldOutRates> reported;
    };

    static Outcome workOut(const SnapshotPtr& snapshot, const ThresholdGoal& goal,
                           const std::stop_token& stop);
    void choose(bool isNewQuestion);

    SnapshotPtr snapshot_;
    ThresholdGoal goal_;
    bool isSnapped_ = false;
    Outcome outcome_;
    std::stop_source stop_;
    LatestJob<Outcome> job_;
};

/// Where TNR@TPR95 is measured. None without ID images and outliers.
std::optional<double> tpr95Threshold(const Snapshot& snapshot);

} // namespace oodscope
