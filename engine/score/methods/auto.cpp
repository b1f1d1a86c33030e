// The default. It never sees an outlier.
#include "score/methods.h"
#include "score/parts/gaussian.h"
#include <ATen/ops/stack.h>

namespace oodscope {
namespace {

constexpr GaussianModel classes{GaussianModel::Centres::ByClass, GaussianModel::Features::Unit};

at::Tensor measure(const Statistics& statistics, const OutputBatch& batch, const ScoreSettings& settings) {
    return at::stack({batch.h.size(1) > 0 ? batch.h.amax(1) : scoreLogits(genScore, batch.logits, settings),
                      classes.distances(statistics, batch).neg()},
                     1);
}

void calibrate(Statistics& statistics, const at::Tensor& measures) {
    statistics.set("mean", measures.mean(0));
    statistics.set("deviation", measures.var(at::IntArrayRef{0}).sqrt().clamp_min(smallestLength));
}

at::Tensor combine(const Statistics& statistics, const at::Tensor& measures) {
    return measures.sub(statistics["mean"]).div(statistics["deviation"]).sum(1);
}

} // namespace

constinit const ScoreMethod autoScore{
    .id = "auto",
    .title = "Auto",
    .summary =
        "The default: evidence from the logits and from the features together, fitted with no outliers.",
    .needs = {.features = true, .referenceImages = true},
    .parameters = {"gen_gamma", "gen_m"},
    .score =
        [](const ScoreInput& input, const ScoreSettings& settings) {
            return (input.outputs.h.empty() ? genScore : deconfHScore).score(input, settings);
        },
    .fitted = {[](const Fitting& fitting, Statistics& statistics) { classes.fit(fitting, statistics); },
               measure, calibrate, combine}};

} // namespace oodscope
