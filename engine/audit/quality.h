#pragma once

#include "core/finding.h"
#include "core/image_measures.h"

#include <span>

namespace oodscope {

/// For the images of one set: which are blurred, dark, blown out, blank or of an odd size. A null entry gets
/// no finding.
std::vector<FindingSet> judgeQuality(std::span<const ImageMeasures* const> images);

/// From the number of different images in each class. One with none is not thin: it is not there.
std::vector<bool> thinClasses(std::span<const std::size_t> counts);

} // namespace oodscope
