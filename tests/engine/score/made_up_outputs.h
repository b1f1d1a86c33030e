#pragma once

#include "score/fitted_score.h"
#include "score/registry.h"

#include <random>

namespace oodscope::test {

/// A linear layer, and rows of logits and features that it agrees with.
class MadeUpOutputs {
public:
    MadeUpOutputs(const std::vector<double>& weight, const std::vector<double>& bias);
    /// Classes about random non-negative centres.
    MadeUpOutputs(std::size_t classes, std::size_t features, unsigned seed);

    /// Each gets a content of its own, in rising order.
    OutputRow add(const std::vector<double>& row, std::int32_t label);
    OutputRow addFeatures(const std::vector<double>& features, std::int32_t label);
    /// Images of the classes in turn.
    OutputRows draw(std::size_t count, double spread = 0.5);

    OutputRows rowsOf(std::vector<OutputRow> rows) const { return {layout_, std::move(rows)}; }
    const OutputLayout& layout() const { return layout_; }
    FitOutcome fit(std::string_view score, OutputRows reference, const ScoreSettings& settings = {}) const;

private:
    OutputLayout layout_;
    std::vector<double> weight_;
    std::vector<double> bias_;
    std::vector<double> centres_;
    std::vector<std::vector<float>> rows_;
    std::mt19937 random_;
};

/// The ids of the scores of a kind.
std::vector<std::string_view> scoresOfKind(ScoreKind kind);

} // namespace oodscope::test
