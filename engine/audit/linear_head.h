#pragma once

#include "audit/points.h"
#include "core/job_control.h"

#include <array>
#include <cstdint>

namespace oodscope {

inline constexpr std::size_t headFolds = 5;
inline constexpr std::size_t mostHeadFeatures = 4096;

struct LabelledPoints {
    Points points;
    std::vector<std::int64_t> labels;
};

/// logits = weights · unit feature + biases.
struct LinearHead {
    std::vector<float> weights; ///< A row for each class.
    std::vector<float> biases;
    double shrinkage = 0;
    double scale = 1;

    /// A row for each of `count` points from `first` on.
    std::vector<float> logitsOf(const Points& points, std::size_t first, std::size_t count) const;
};

/// For each fold, a linear discriminant that owes nothing to that fold: Gaussian classes with one covariance,
/// shrunk towards a multiple of the identity. The shrinkage and the scale of its logits come from an inner
/// cross-validation on the other folds. It reads each point once, and a sample again.
std::array<LinearHead, headFolds> crossValidateHeads(const std::array<LabelledPoints, headFolds>& folds,
                                                     std::size_t classes, const JobControl& control = {});

} // namespace oodscope
