#pragma once

#include <cstddef>
#include <optional>
#include <span>

// Scores are finite and sorted ascending. An image is accepted when its score is at least the cut.
namespace oodscope {

std::size_t countBelow(std::span<const double> scores, double cut);

/// The ⌈keep·(n + 1)⌉-th largest score, moved halfway to the next lower one, so that rounding cannot flip an
/// image that sits on it. It keeps the share `keep` of new images on average; the plain quantile keeps fewer.
/// None with fewer than scoresNeededToKeep() scores. 0 < keep < 1.
std::optional<double> cutKeeping(std::span<const double> id, double keep);
std::size_t scoresNeededToKeep(double keep);

} // namespace oodscope
