#pragma once

#include <cstddef>
#include <optional>
#include <span>

// Scores are finite and sorted ascending. An image is accepted when its score is at least the cut.
namespace oodscope {

std::size_t countBelow(std::span<const double> scores, double cut);

/// Halfway, so that rounding cannot flip an image that sits on the cut.
double cutBetween(double firstRejected, double lastKept);
/// The cut between `lastKept` and the next lower of the scores, or just below them all. There is a score.
double cutDownTo(std::span<const double> scores, double lastKept);

/// The ⌈keep·(n + 1)⌉-th largest score, moved halfway to the next lower one. It keeps the share `keep` of new
/// images on average; the plain quantile keeps fewer. None with fewer than scoresNeededToKeep() scores. 0 <
/// keep < 1.
std::optional<double> cutKeeping(std::span<const double> id, double keep);
std::size_t scoresNeededToKeep(double keep);

/// The highest such cut that keeps at least `keep` of new images with 95 % confidence, by the exact binomial
/// bound. None with fewer than scoresNeededToKeepConfidently() scores.
std::optional<double> cutKeepingConfidently(std::span<const double> id, double keep);
std::size_t scoresNeededToKeepConfidently(double keep);

} // namespace oodscope
