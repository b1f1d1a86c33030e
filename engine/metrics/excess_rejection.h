#pragma once

#include <cstddef>

namespace oodscope {

struct RejectionCount {
    std::size_t rejected = 0;
    std::size_t images = 0;
};

/// Fisher's exact test, one-sided: the chance that `folder` gets this many of all the rejections or more,
/// when its images are like the ID images. It allows for the noise of both counts.
double chanceOfSoManyRejections(RejectionCount folder, RejectionCount id);

/// That chance is under 0.001, the odds of rejection are at least doubled, and the rate is at least a point
/// higher. Without the last two, any large folder would differ.
bool isFarAbove(RejectionCount folder, RejectionCount id);

} // namespace oodscope
