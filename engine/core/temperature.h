#pragma once

namespace oodscope {

/// Divides the logits for confidence and calibration. No score and no threshold depends on it.
struct Temperature {
    static constexpr double least = 0.05;
    static constexpr double most = 20;

    double value = 1;
    /// It was fitted on the labelled id images, so their figures must come from cross-fitting.
    bool isFitted = false;

    bool operator==(const Temperature&) const = default;
};

} // namespace oodscope
