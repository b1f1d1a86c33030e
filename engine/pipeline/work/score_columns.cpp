#include "pipeline/work/score_columns.h"

#include "model/threads.h"

#include <cmath>

namespace oodscope {

void writeFittedScore(SetResults& set, std::span<const std::uint32_t> images, std::size_t score,
                      const OutputStore& outputs, const FittedScore& fitted, FittedScore::Fitted treatment) {
    std::vector<std::uint32_t> missing;
    OutputRows rows{outputs.layout()};
    for (const std::uint32_t index : images) {
        if (std::isnan(set.columns().scores[score][index])) {
            missing.push_back(index);
            rows.rows.push_back(
                {outputs.at(set.columns().location[index]).logits.data(), set.columns().content[index]});
        }
    }
    // So many come only from the cache, when the model leaves the cores free.
    constexpr std::size_t floatsWorthSharing = std::size_t{4} << 20;
    const ThreadLimit limit(missing.size() * rows.layout.rowWidth() >= floatsWorthSharing ? coreBudget() : 1);
    auto index = missing.begin();
    for (const double value : fitted.valuesFor(rows, {}, treatment)) {
        set.scoreColumn(score)[*index++] = value;
    }
}

} // namespace oodscope
