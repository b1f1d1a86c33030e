#pragma once

#include "metrics/calibration.h"

namespace oodscope {

/// Gathers labelled logits, each under a temperature of its own.
class ReliabilityTally {
public:
    ReliabilityTally(std::size_t classes, int bins);

    /// Gives the image's confidence.
    double add(std::span<const float> logits, double temperature, std::int32_t label);
    /// None with no images.
    std::optional<Reliability> result(Binning binning) const;

private:
    void addToClassFloors();
    double classwiseNoiseFloor(std::size_t images) const;

    CalibrationTally tally_;
    int bins_;
    std::vector<double> probabilities_;  ///< Of the present image.
    std::vector<ChanceGap> classChance_; ///< For each bin, then class, without the rare probabilities.
    std::vector<double> rareSums_;       ///< For each class. They all belong to the first bin.
};

} // namespace oodscope
