#pragma once

#include "core/box_study.h"
#include "metrics/calibration.h"
#include "pipeline/shift/shift_study.h"

namespace oodscope {

/// Gathers the images of one ShiftCell.
class ShiftTally {
public:
    ShiftTally(std::size_t classes, int bins) : calibration_(classes, bins) {}

    /// For a detector. It takes all but the images from `clean`.
    ShiftTally(const BoxTable& clean, const BoxSettings& settings);

    void add(const ImageOutputs& outputs, std::int32_t label, std::optional<double> score);
    void add(BoxImage image, std::optional<double> score);
    /// Against the snapshot's outliers.
    ShiftCell cell(const Snapshot& snapshot);

private:
    CalibrationTally calibration_;
    BoxTable boxes_;
    BoxSettings settings_;
    ShiftCell cell_; ///< Each list is sorted as far as it went at the last call of cell().
};

} // namespace oodscope
