#pragma once

#include "core/share.h"

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>

namespace oodscope {

/// A figure, given how often each image counts. None where it is undefined.
using ResampledFigure = std::function<std::optional<double>(std::span<const std::uint32_t> repeats)>;

/// The figure on all the images, with a 95 % interval from resampling whole images, since the boxes of one
/// are alike. The resamples depend on nothing but the number of images. There is no interval when too few of
/// them, `imagesThatCount`, bear on the figure. Throws Cancelled.
std::optional<Estimate> bootstrapImages(std::size_t images, std::size_t imagesThatCount,
                                        const ResampledFigure& figure, const std::stop_token& stop = {});

} // namespace oodscope
