#include "pipeline/work/score_columns.h"

#include "score/registry.h"

#include <cmath>

namespace oodscope {

void writeDirectScores(SetResults& set, std::span<const std::uint32_t> images,
                       std::span<const std::size_t> scores, const OutputStore& outputs,
                       const ScoreSettings& settings) {
    ScoreInput input;
    for (const std::uint32_t index : scores.empty() ? images.first(0) : images) {
        input.assign(outputs.at(set.columns().location[index]));
        for (const std::size_t score : scores) {
            set.scoreColumn(score)[index] = scoreRegistry()[score]->score(input, settings);
        }
    }
}

void writeFittedScore(SetResults& set, std::span<const std::uint32_t> images, std::size_t score,
                      const OutputStore& outputs, const FittedScore& fitted, FittedScore::Fitted treatment) {
    std::vector<std::uint32_t> missing;
    OutputRows rows{outputs.layout()};
    for (const std::uint32_t index : images) {
        if (std::isnan(set.scoreColumn(score)[index])) {
            missing.push_back(index);
            rows.rows.push_back(
                {outputs.at(set.columns().location[index]).logits.data(), set.columns().content[index]});
        }
    }
    auto index = missing.begin();
    for (const double value : fitted.valuesFor(rows, {}, treatment)) {
        set.scoreColumn(score)[*index++] = value;
    }
}

} // namespace oodscope
