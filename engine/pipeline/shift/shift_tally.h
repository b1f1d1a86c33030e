#pragma once

#include "metrics/calibration.h"
#include "pipeline/shift/shift_study.h"

namespace oodscope {

/// Gathers the images of one ShiftCell.
class ShiftTally {
public:
    ShiftTally(std::size_t classes, int bins) : calibration_(classes, bins) {}

    void add(const ImageOutputs& outputs, std::int32_t label, std::optional<double> score);
    /// Against the snapshot's outliers.
    ShiftCell cell(const Snapshot& snapshot);

private:
    CalibrationTally calibration_;
    ShiftCell cell_; ///< Each list is sorted as far as it went at the last call of cell().
};

} // namespace oodscope
