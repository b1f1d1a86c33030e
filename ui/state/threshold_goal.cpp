#include "ui/state/threshold_goal.h"

#include <algorithm>

namespace oodscope {

void ThresholdSetting::keep(double share) {
    kind_ = Kind::Keep;
    share_ = std::clamp(share, 0.001, 0.999);
}

void ThresholdSetting::cutAt(double score) {
    kind_ = Kind::Cut;
    cut_ = score;
}

void ThresholdSetting::snapToTpr95() {
    kind_ = Kind::Tpr95;
    share_ = 0.95;
}

void ThresholdSetting::leaveScale(const Snapshot& before) {
    if (kind_ != Kind::Cut) {
        return;
    }
    // A cut may keep every ID image, which is more than any goal can promise of new ones.
    const auto count = static_cast<double>(before.idScores->size());
    keep(count == 0 ? share_ : std::min(keepShareIn(before), (count - 0.5) / (count + 1)));
}

std::optional<double> ThresholdSetting::thresholdIn(const Snapshot& snapshot) const {
    if (kind_ == Kind::Cut) {
        return cut_;
    }
    const auto marker = kind_ == Kind::Tpr95 ? tpr95Threshold(snapshot) : std::nullopt;
    return marker ? marker : thresholdKeeping(snapshot, share_);
}

double ThresholdSetting::keepShareIn(const Snapshot& snapshot) const {
    return kind_ == Kind::Cut ? verdictsAt(snapshot, cut_).idKept.value_or(share_) : share_;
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
