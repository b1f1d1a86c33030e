#pragma once

#include "pipeline/threshold.h"

#include <cstdint>
#include <optional>

namespace oodscope {

/// What the user asked of the threshold. The number itself is worked out afresh from each snapshot.
class ThresholdSetting {
public:
    void keep(double share);
    void cutAt(double score);
    void snapToTpr95();
    /// A number means nothing to another score or model, so a cut becomes the share that it kept in `before`.
    void leaveScale(const Snapshot& before);

    std::optional<double> thresholdIn(const Snapshot& snapshot) const;
    /// The share that was asked for, or the share that a cut keeps.
    double keepShareIn(const Snapshot& snapshot) const;

private:
    enum class Kind : std::uint8_t { Keep, Cut, Tpr95 };

    Kind kind_ = Kind::Keep;
    double share_ = defaultKeep;
    double cut_ = 0;
};

/// Where TNR@TPR95 is measured. None without ID images and outliers.
std::optional<double> tpr95Threshold(const Snapshot& snapshot);

} // namespace oodscope
