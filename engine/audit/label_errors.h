#pragma once

#include "core/job_control.h"

#include <cstdint>
#include <span>
#include <vector>

namespace oodscope {

struct LabelledImage {
    const float* logits = nullptr; ///< From a classifier that never saw it.
    std::int32_t label = 0;
    std::vector<std::int32_t> neighbourLabels; ///< Of its nearest other images, copies left out.
};

struct LabelVerdict {
    double quality =
        1; ///< The probability that the label is right, if the classifier's doubt can be believed.
    /// The same, allowing for mistakes that it makes with no sign of doubt. Never lower.
    double cautiousQuality = 1;
    std::int32_t suggested = 0; ///< The likeliest other class.

    bool isError() const { return cautiousQuality < 0.5; }
};

/// Takes each label as a noisy copy of a true class that it cannot see. The true class follows from the
/// logits and the neighbours' labels; the noise is a matrix of flips between classes. Both are fitted to
/// these labels by expectation-maximisation. The labels must name at least two classes.
std::vector<LabelVerdict> judgeLabels(std::span<const LabelledImage> images, std::size_t classes,
                                      const JobControl& control = {});

} // namespace oodscope
