#pragma once

#include "core/detection_estimates.h"
#include "core/folder_group.h"
#include "core/head_study.h"
#include "core/recorded_rates.h"
#include "core/reliability.h"
#include "core/report.h"
#include "core/set_origin_name.h"
#include "core/set_overlap.h"
#include "core/snapshot.h"
#include "core/threshold_goal.h"

#include <optional>
#include <string>
#include <vector>

namespace oodscope {

struct ScoreAgainstSet {
    std::size_t score = 0; ///< Index into Snapshot::scores.
    SetId outliers{};
    DetectionEstimates figures;
    double thresholdAtTpr95 = 0;
};

/// A score that was picked by its AUROC on one half of the images.
struct PickedScore {
    std::size_t score = 0;
    std::size_t candidates = 0;
    std::vector<ScoreAgainstSet> otherHalf; ///< Its figures there, then those of `auto`.
};

struct SetCalibration {
    Reliability before;
    std::optional<Reliability> after; ///< With a temperature, and enough images to measure it on.
    bool isCrossFitted = false;
    std::vector<std::string> notes;
};

struct SetFindings {
    std::optional<SetVerdicts> verdicts; ///< With a threshold.
    std::optional<RecordedRate> heldOut;
    /// With a threshold file in force that knows its rate on ID images.
    std::optional<bool> isRejectedFarMoreThanId;
    std::optional<SetCalibration> calibration;
    std::vector<FolderGroup> folders; ///< None where they are its labels.
};

struct BoxFindings;
struct Review;

/// What an export or a summary says of a snapshot, beyond what the snapshot holds.
struct Findings {
    SnapshotPtr snapshot;                 ///< It has a model.
    std::vector<std::size_t> scores;      ///< The active one first. All are ready.
    std::vector<std::size_t> unavailable; ///< Asked for, but not to be had.
    std::optional<ThresholdGoal> goal;
    std::optional<double> threshold;
    std::string remark;           ///< Why the goal gives no threshold, or a caution about it.
    std::optional<double> idKept; ///< Of the ID images at hand, or else as the threshold file in force says.
    std::optional<RecordedRate> idHeldOut;
    Binning binning = Binning::EqualWidth;
    std::vector<SetFindings> sets; ///< In the order of Snapshot::sets.
    std::vector<ScoreAgainstSet> detection;
    std::optional<PickedScore> picked;
    std::optional<HeadStudy> head;
    std::shared_ptr<const BoxFindings> boxes; ///< A detector's only.
    std::vector<OpenSetFigures> openSet;
    std::vector<SetOverlap> overlaps;
    std::optional<LabelOffer> acceptedOffer;
    std::shared_ptr<const Review> review;    ///< The audit and the marks. May be null.
    std::shared_ptr<const Findings> against; ///< A second model's, on the same sets. May be null.
};

} // namespace oodscope
