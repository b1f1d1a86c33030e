#pragma once

#include "core/box_findings.h"

#include <span>

// Küppers et al., "Multivariate Confidence Calibration for Object Detection", CVPR Workshops 2020.
namespace oodscope {

/// A box that is matched or false.
struct JudgedBox {
    double confidence = 0;
    bool isRight = false;
    std::uint32_t image = 0;
};

/// None with no boxes: that is undefined, not 0.
std::optional<BoxReliability> reliabilityOf(std::span<const JudgedBox> boxes, int bins);

/// D-ECE alone, with each image counted as often as `repeats` says.
std::optional<double> resampledDEce(std::span<const JudgedBox> boxes, int bins,
                                    std::span<const std::uint32_t> repeats);

} // namespace oodscope
