#pragma once

#include "pipeline/work/set_results.h"
#include "score/fitted_score.h"

namespace oodscope {

/// Passes over those of the images that have a value already.
void writeFittedScore(SetResults& set, std::span<const std::uint32_t> images, std::size_t score,
                      const OutputStore& outputs, const FittedScore& fitted, FittedScore::Fitted treatment);

} // namespace oodscope
