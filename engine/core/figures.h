#pragma once

#include <cstddef>
#include <vector>

namespace oodscope {

/// How well a score tells ID images from one set of outliers. Rates run from 0 to 1.
struct Detection {
    double auroc = 0;
    double tnrAtTpr95 = 0;
    double thresholdAtTpr95 = 0; ///< The ⌈0.95 n⌉-th largest ID score.
    double fpr95OodPositive = 0; ///< OpenOOD's "FPR95". It is not 1 − tnrAtTpr95.
    double auprIn = 0;
    double auprOut = 0;
};

/// One operating point: accept when score ≥ threshold.
struct RocPoint {
    double threshold = 0;
    double outliersAccepted = 0;
    double idKept = 0;
};

/// Images whose confidence lies in (low, high]; the first bin also holds 0.
struct ReliabilityBin {
    double low = 0;
    double high = 0;
    std::size_t count = 0;
    double confidence = 0; ///< Mean; 0 in an empty bin.
    double accuracy = 0;   ///< 0 in an empty bin.
};

/// Whether confidence can be believed, over the labelled images of a set.
struct Calibration {
    std::size_t count = 0;
    double accuracy = 0;
    double meanConfidence = 0;
    double ece = 0;
    double eceNoiseFloor = 0; ///< The ECE that a perfectly calibrated model would be expected to show here.
    double mce = 0;
    double adaptiveEce = 0;
    double classwiseEce = 0;
    double nll = 0;
    double brier = 0;
    std::vector<ReliabilityBin> bins;
};

} // namespace oodscope
