// RTL as a stream would meet it: each batch is added to the fit, and scored by the fit so far.
// Fan et al., CVPR 2024.
#include "score/methods.h"
#include "score/parts/regression.h"
#include <format>

namespace oodscope {
namespace {

PoolScores growingFit(const Pool& pool) {
    // Each batch costs a solve, and the first must hold more images than there are unknowns.
    constexpr std::size_t mostBatches = 32;
    const std::size_t images = pool.base.size();
    const std::size_t batchSize = std::max(
        {std::size_t{256}, 2 * (pool.images.layout.features + 1), (images + mostBatches - 1) / mostBatches});
    Regression regression;
    PoolScores scores;
    for (std::size_t first = 0; first < images; first += batchSize) {
        const auto part = [&](const auto& all) {
            const auto some = std::span(all).subspan(first, std::min(batchSize, images - first));
            return std::vector(some.begin(), some.end());
        };
        Pool batch{.base = part(pool.base), .stop = pool.stop};
        batch.images = {pool.images.layout, part(pool.images.rows)};
        forEachPoolBatch(batch, [&](const at::Tensor& features, const at::Tensor& base) {
            regression.add(features, base);
        });
        const PoolScores latest = predict(batch, regression.solve());
        scores.values.insert(scores.values.end(), latest.values.begin(), latest.values.end());
        scores.note = latest.note;
    }
    if (scores.note.empty()) {
        scores.note = std::format("Images arrive shuffled, {} at a time.", batchSize);
    }
    return scores;
}

} // namespace

constinit const ScoreMethod onlineRtlScore{
    .id = "rtl_online",
    .title = "Online RTL",
    .summary = "RTL on a stream: each batch is scored by a fit to all that have come so far.",
    .needs = {.features = true},
    .pooled = growingFit};

} // namespace oodscope
