#pragma once

#include <variant>

// What someone wants of a threshold. The cut itself is worked out afresh whenever the scores change.
namespace oodscope {

inline constexpr double defaultKeep = 0.95;

/// Keep this share of new ID images, on average.
struct KeepShare {
    double share = defaultKeep;
    bool operator==(const KeepShare&) const = default;
};

/// Keep at least this share of new ID images, with 95 % confidence.
struct KeepConfidently {
    double share = defaultKeep;
    bool operator==(const KeepConfidently&) const = default;
};

/// Accept as many ID images as possible while at most this share of the accepted ones is misclassified.
struct CapError {
    double error = 0.02;
    bool operator==(const CapError&) const = default;
};

/// Minimise the expected cost, where rejecting an ID image costs 1.
struct LeastCost {
    double outlierRate = 0.1;
    double acceptedOutlierCost = 1;
    bool operator==(const LeastCost&) const = default;
};

struct FixedCut {
    double cut = 0;
    bool operator==(const FixedCut&) const = default;
};

using ThresholdGoal = std::variant<KeepShare, KeepConfidently, CapError, LeastCost, FixedCut>;

} // namespace oodscope
