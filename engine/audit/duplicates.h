#pragma once

#include "core/image_measures.h"
#include "core/job_control.h"

#include <span>

namespace oodscope {

/// Whether the two differ by no more than resizing and recompressing would make them. Every part of the
/// picture must agree, so two objects before one background are told apart.
bool areNearCopies(const ImageMeasures& one, const ImageMeasures& other);

/// For each image, the first of its group of exact and near copies: itself if there is none before it. A null
/// entry stays alone.
std::vector<std::uint32_t> groupCopies(std::span<const ImageMeasures* const> images,
                                       const JobControl& control = {});

} // namespace oodscope
