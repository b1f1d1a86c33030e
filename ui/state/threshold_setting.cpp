#include "ui/state/threshold_setting.h"

#include "core/setup.h"
#include "ui/state/readings.h"

#include <algorithm>

namespace oodscope {
namespace {

/// A number means nothing to another score or model, so a cut becomes the share that it kept.
KeepShare shareKeptBy(FixedCut goal, const Snapshot& snapshot) {
    const auto kept = verdictsAt(snapshot, goal.cut).idKept;
    if (!kept) {
        return {};
    }
    // A cut may keep every ID image, which is more than any goal can promise of new ones.
    const auto count = static_cast<double>(snapshot.idScores->size());
    return {std::clamp(std::min(*kept, (count - 0.5) / (count + 1)), 0.001, 0.999)};
}

} // namespace

ThresholdSetting::ThresholdSetting(std::function<void()> arrived)
    : job_([this, arrived = std::move(arrived)](Outcome outcome) {
          outcome_ = std::move(outcome);
          arrived();
      }) {}

void ThresholdSetting::aimFor(const ThresholdGoal& goal) {
    if (!snapshot_->rule) {
        goal_ = goal;
        isSnapped_ = false;
        choose(true);
    }
}

void ThresholdSetting::snapToTpr95() {
    if (!snapshot_->rule) {
        goal_ = KeepShare{0.95}; // For as long as there is no marker.
        isSnapped_ = true;
        choose(true);
    }
}

void ThresholdSetting::follow(SnapshotPtr snapshot) {
    const SnapshotPtr before = std::exchange(snapshot_, std::move(snapshot));
    const bool isNewQuestion = before && (!sameScale(*before, *snapshot_) || before->rule != snapshot_->rule);
    if (isNewQuestion) {
        if (const auto* fixed = std::get_if<FixedCut>(&goal_)) {
            goal_ = shareKeptBy(*fixed, *before);
        }
        outcome_ = {};
    }
    // A workspace is empty too, while it opens or when all that it names is missing.
    if (before && isEmpty(*snapshot_) &&
        (!isEmpty(*before) || before->setup->identity != snapshot_->setup->identity)) {
        goal_ = {};
        isSnapped_ = false;
    }
    choose(isNewQuestion);
}

ThresholdGoal ThresholdSetting::goal() const {
    if (snapshot_->rule) {
        return FixedCut{snapshot_->rule->cut};
    }
    const auto marker = isSnapped_ ? tpr95Threshold(*snapshot_) : std::nullopt;
    return marker ? FixedCut{*marker} : goal_;
}

std::optional<Estimate> ThresholdSetting::idKept() const {
    if (outcome_.reported) {
        return outcome_.reported->id ? std::optional(outcome_.reported->id->keptShare()) : std::nullopt;
    }
    const auto share = choice().cut ? idRejection(*snapshot_, outcome_.goal, *choice().cut) : std::nullopt;
    return share ? std::optional(complementOf(*share)) : std::nullopt;
}

std::optional<Estimate> ThresholdSetting::rejected(const SetView& set) const {
    if (!outcome_.reported) {
        return choice().cut ? setRejection(set, outcome_.goal, *choice().cut) : std::nullopt;
    }
    const auto rate = heldOutRateOf(*outcome_.snapshot, *outcome_.reported, set.id);
    return rate ? std::optional(rate->rejectedShare) : std::nullopt;
}

ThresholdSetting::Outcome ThresholdSetting::workOut(const SnapshotPtr& snapshot, const ThresholdGoal& goal,
                                                    const std::stop_token& stop) {
    Outcome outcome{snapshot, goal, {}, {}};
    if (awaitsRulesScore(*snapshot)) {
        outcome.choice.remark = "The threshold file’s cut applies once its score is ready.";
        return outcome;
    }
    try {
        outcome.choice = chooseCut(*snapshot, goal, stop);
        if (outcome.choice.cut && std::holds_alternative<LeastCost>(goal)) {
            outcome.reported = heldOutRates(*snapshot, goal, *outcome.choice.cut);
        }
    } catch (const std::exception& error) {
        outcome.choice = {std::nullopt, error.what()};
    }
    return outcome;
}

void ThresholdSetting::choose(bool isNewQuestion) {
    const ThresholdGoal wanted = goal();
    if (isNewQuestion || isQuickToChoose(wanted)) {
        job_.abandon();
        std::exchange(stop_, {}).request_stop();
    }
    if (isQuickToChoose(wanted)) {
        outcome_ = workOut(snapshot_, wanted, {});
    } else {
        job_.refresh([snapshot = snapshot_, wanted, stop = stop_.get_token()] {
            return workOut(snapshot, wanted, stop);
        });
    }
}

std::optional<double> tpr95Threshold(const Snapshot& snapshot) {
    for (const SetView& set : snapshot.sets) {
        if (set.detection) {
            return set.detection->thresholdAtTpr95;
        }
    }
    return std::nullopt;
}

} // namespace oodscope
