#pragma once

#include "pipeline/work/set_results.h"
#include "score/fitted_score.h"

// Giving images the values that need nothing but their own outputs.
namespace oodscope {

/// The softmax is worked out once for all the scores.
void writeDirectScores(SetResults& set, std::span<const std::uint32_t> images,
                       std::span<const std::size_t> scores, const OutputStore& outputs,
                       const ScoreSettings& settings);

/// Passes over those of the images that have a value already.
void writeFittedScore(SetResults& set, std::span<const std::uint32_t> images, std::size_t score,
                      const OutputStore& outputs, const FittedScore& fitted, FittedScore::Fitted treatment);

} // namespace oodscope
