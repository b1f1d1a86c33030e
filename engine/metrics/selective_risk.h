#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

// The error among accepted images, as the cut moves.
namespace oodscope {

struct GradedScore {
    double score = 0;
    bool isWrong = false;
};

/// What a cut at `score` accepts.
struct RiskStep {
    double score = 0;
    std::size_t accepted = 0;
    std::size_t wrong = 0;
};

/// From images by rising score, a step for each distinct score, by falling score.
std::vector<RiskStep> riskSteps(std::span<const GradedScore> images);

/// The last step that the cut accepts; all counts are 0 if it accepts none.
RiskStep riskAt(std::span<const RiskStep> steps, double cut);

/// The lowest score down to which the error among new accepted images is at most `cap`, with 95 % confidence.
/// None if no step can show that. 0 < cap < 1.
std::optional<double> lastScoreWithin(std::span<const RiskStep> steps, double cap);
/// The fewest images that can show it, all of them right.
std::size_t scoresNeededToCap(double cap);

} // namespace oodscope
