#pragma once

#include "core/share.h"

#include <cstdint>

namespace oodscope {

/// The rates of a Detection, each with its 95 % confidence interval.
struct DetectionEstimates {
    Estimate auroc;
    Estimate tnrAtTpr95;
    Estimate fpr95OodPositive;
    Estimate auprIn;
    Estimate auprOut;
};

/// Which side a precision-recall curve tries to find.
enum class Positives : std::uint8_t { Id, Outliers };

struct PrPoint {
    double recall = 0;
    double precision = 0;
};

} // namespace oodscope
