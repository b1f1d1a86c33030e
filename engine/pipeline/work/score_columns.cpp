#include "pipeline/work/score_columns.h"

#include "model/threads.h"
#include "score/registry.h"

#include <cmath>

namespace oodscope {

void writeDirectScores(SetResults& set, std::span<const std::uint32_t> images,
                       std::span<const std::size_t> scores, const OutputStore& outputs,
                       const ScoreSettings& settings) {
    if (scores.empty() || images.empty()) {
        return;
    }
    std::vector<double*> columns(scores.size());
    std::ranges::transform(scores, columns.begin(),
                           [&](std::size_t score) { return set.scoreColumn(score).data(); });
    // So many come only from the cache or from a new setting, when the model leaves the cores free.
    constexpr std::size_t logitsWorthSharing = 1'000'000;
    const int threads = images.size() * outputs.layout().classes >= logitsWorthSharing ? coreBudget() : 1;
#pragma omp parallel num_threads(threads)
    {
        ScoreInput input;
#pragma omp for
        for (const std::uint32_t index : images) {
            input.assign(outputs.at(set.columns().location[index]));
            for (std::size_t place = 0; place < scores.size(); ++place) {
                columns[place][index] = scoreRegistry()[scores[place]]->score(input, settings);
            }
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
