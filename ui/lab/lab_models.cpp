#include "ui/lab/lab_models.h"

#include "pipeline/lab/lab.h"
#include "ui/state/readings.h"

namespace oodscope {
namespace {

std::string scoreFor(const Snapshot& second, const ScoreInfo& firstsScore) {
    for (const std::string& id : {firstsScore.id, std::string("proser"), std::string("evidential")}) {
        if (std::ranges::find(second.scores, id, &ScoreInfo::id)->unavailable.empty()) {
            return id;
        }
    }
    return second.scores.front().id;
}

/// A cut in one model's units means nothing to another, so it becomes the share that it keeps.
ThresholdGoal goalForSecond(const SharedState& shared) {
    const ThresholdGoal goal = shared.setting().goal();
    if (!std::holds_alternative<FixedCut>(goal)) {
        return goal;
    }
    const auto kept = shared.verdicts() ? shared.verdicts()->idKept : std::nullopt;
    return KeepShare{std::clamp(kept.value_or(defaultKeep), 0.001, 0.999)};
}

} // namespace

LabModels::LabModels(SharedState& shared, const std::function<void()>& changed)
    : shared_(shared), secondSetting_(changed) {
    QObject::connect(&second_, &SecondModel::resultsChanged, &second_, changed);
    QObject::connect(&second_, &SecondModel::progressChanged, &second_, changed);
    QObject::connect(&shared, &SharedState::resultsChanged, &second_, [this] {
        if (isEmpty(*shared_.snapshot())) {
            second_.close();
        }
    });
}

void LabModels::follow() {
    second_.follow(shared_.snapshot(), {});
    if (!second_.isInStepWith(*shared_.snapshot())) {
        judged_.reset();
        wantedScore_.clear();
        return;
    }
    const SnapshotPtr& snapshot = second_.snapshot();
    if (const std::string score = scoreFor(*snapshot, shared_.score());
        std::exchange(wantedScore_, score) != score) {
        second_.chooseScore(score);
    }
    const ThresholdGoal goal = goalForSecond(shared_);
    const bool isNew = !judged_;
    if (isNew || judged_->revision != snapshot->revision) {
        secondSetting_.follow(judged_ = snapshot);
    }
    if (std::exchange(goal_, goal) != goal || isNew) {
        secondSetting_.aimFor(goal);
    }
}

bool LabModels::isSettled() const {
    const SnapshotPtr& snapshot = second_.snapshot();
    return !snapshot ||
           (snapshot->progress.activity == Activity::Idle && !secondSetting_.isBusy() &&
            (snapshot->scores[snapshot->activeScore].id == wantedScore_ || !snapshot->refusals.empty()));
}

std::vector<SnapshotPtr> LabModels::usable() const {
    std::vector<SnapshotPtr> models;
    for (const SnapshotPtr& snapshot : {shared_.snapshot(), second_.snapshot()}) {
        if (!snapshot || !whyNoOwnClassifier(*snapshot).empty()) {
            break;
        }
        models.push_back(snapshot);
    }
    return models;
}

std::optional<double> LabModels::thresholdOf(std::size_t model, const Snapshot& source) const {
    const SnapshotPtr& judged = model == 0 ? shared_.snapshot() : judged_;
    const ThresholdSetting& setting = model == 0 ? shared_.setting() : secondSetting_;
    return judged && sameScale(*judged, source) ? setting.choice().value() : std::nullopt;
}

} // namespace oodscope
