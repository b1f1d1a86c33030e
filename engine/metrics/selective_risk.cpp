#include "metrics/selective_risk.h"

#include "metrics/binomial.h"

#include <algorithm>
#include <ranges>

namespace oodscope {

std::vector<RiskStep> riskSteps(std::span<const GradedScore> images) {
    std::vector<RiskStep> steps;
    RiskStep reached;
    for (const GradedScore& image : images | std::views::reverse) {
        reached = {image.score, reached.accepted + 1, reached.wrong + (image.isWrong ? 1 : 0)};
        if (!steps.empty() && steps.back().score == image.score) {
            steps.back() = reached;
        } else {
            steps.push_back(reached);
        }
    }
    return steps;
}

RiskStep riskAt(std::span<const RiskStep> steps, double cut) {
    const auto end =
        std::ranges::partition_point(steps, [&](const RiskStep& step) { return step.score >= cut; });
    return end == steps.begin() ? RiskStep{.score = cut} : *std::prev(end);
}

// Taking any step whose bound passes would spend the risk once for each step. Instead the steps are tested
// in order, and a failure ends the run. So that one confident mistake cannot end everything, the risk is
// shared among fresh starts at doubling counts, and a run that reaches the next start keeps its share.
std::optional<double> lastScoreWithin(std::span<const RiskStep> steps, double cap) {
    const std::size_t images = steps.empty() ? 0 : steps.back().accepted;
    int starts = 1;
    while ((trialsToRuleOut(cap, allowedRisk / (starts + 1)) << starts) <= images) {
        ++starts;
    }
    const double riskOfStart = allowedRisk / starts;
    std::size_t nextStart = trialsToRuleOut(cap, riskOfStart);

    const RiskStep* lastPassed = nullptr;
    double risk = 0;
    for (const RiskStep& step : steps) {
        for (; starts > 0 && step.accepted >= nextStart; --starts, nextStart *= 2) {
            risk += riskOfStart;
        }
        // More images with no more mistakes can only pass again.
        const bool addsNoMistake =
            lastPassed != nullptr && lastPassed + 1 == &step && lastPassed->wrong == step.wrong;
        if (addsNoMistake || (risk > 0 && binomialAtMost(step.wrong, step.accepted, cap) <= risk)) {
            lastPassed = &step;
        } else {
            risk = 0;
        }
    }
    return lastPassed != nullptr ? std::optional(lastPassed->score) : std::nullopt;
}

std::size_t scoresNeededToCap(double cap) {
    return trialsToRuleOut(cap, allowedRisk);
}

} // namespace oodscope
