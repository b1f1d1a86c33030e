#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace oodscope {

struct LossAndAccuracy {
    double loss = 0;
    double accuracy = 0;

    bool operator==(const LossAndAccuracy&) const = default;
};

struct EpochReport {
    LossAndAccuracy training;                  ///< The head's own loss, over the epoch's augmented batches.
    std::optional<LossAndAccuracy> validation; ///< Cross-entropy, whatever the head.
    double seconds = 0;
};

/// How far one model's training has come.
struct TrainingProgress {
    std::vector<EpochReport> epochs; ///< Those that are done.
    std::int64_t steps = 0;          ///< Of the next one.
    LossAndAccuracy sums;            ///< Over those steps.
    double seconds = 0;              ///< That they took.
};

} // namespace oodscope
