#pragma once

#include "core/box_settings.h"

#include <string>
#include <vector>

namespace oodscope {

/// Turns a box's score into a confidence. It rises strictly, so it changes neither the boxes' order nor AP.
struct BoxCalibrator {
    CalibratorKind kind = CalibratorKind::None;
    /// Temperature and Platt: sigmoid(slope · logit(score) + bias).
    double slope = 1;
    double bias = 0;
    /// Isotonic: straight lines between these points, from (0, 0) to (1, 1).
    std::vector<double> scores;
    std::vector<double> confidences;

    double operator()(double score) const;
};

/// Of a score that may have been rounded to 0 or 1.
double boundedLogOdds(double score);

constexpr std::string_view nameOf(CalibratorKind kind) {
    return calibratorNames.at(static_cast<std::size_t>(kind));
}

constexpr std::string_view titleOf(CalibratorKind kind) {
    constexpr std::array<std::string_view, calibratorNames.size()> titles{"None", "Temperature", "Platt",
                                                                          "Isotonic"};
    return titles.at(static_cast<std::size_t>(kind));
}

/// What a threshold file says of a detector's boxes.
struct BoxRule {
    BoxSettings settings;
    BoxCalibrator calibrator;
    std::vector<std::string> classes;
};

} // namespace oodscope
