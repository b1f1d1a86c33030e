#pragma once

#include "core/figures.h"

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace oodscope {

/// Which of `bins` equal bins (low, high] holds a probability; 0 is in the first.
int binOf(double probability, int bins);

/// Gathers labelled predictions one at a time, in memory that does not grow with images × classes.
class CalibrationTally {
public:
    CalibrationTally(std::size_t classes, int bins);

    /// `logProbabilities` is a log-softmax; the first of its largest values is the prediction.
    void add(std::span<const double> logProbabilities, std::int32_t label);
    /// None with no images: no rows means undefined, not 0.
    std::optional<Calibration> result() const;

private:
};

} // namespace oodscope
