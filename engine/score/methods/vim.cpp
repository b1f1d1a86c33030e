// LSE(z) − α·r, where α makes the mean residual as large as the mean top logit. Wang et al., CVPR 2022.
#include "core/error.h"
#include "score/methods.h"
#include "score/parts/subspace.h"
#include <ATen/ops/stack.h>

namespace oodscope {
namespace {

enum Column : std::uint8_t { Energy, TopLogit, Residual };

at::Tensor measure(const Statistics& statistics, const OutputBatch& batch,
                   const ScoreSettings& /*settings*/) {
    return at::stack({batch.logits.logsumexp(1), batch.logits.amax(1), residualLengths(statistics, batch)},
                     1);
}

void setAlpha(Statistics& statistics, const at::Tensor& measures) {
    const at::Tensor means = measures.mean(0);
    const auto alpha = means[TopLogit].div(means[Residual]).item<double>();
    if (!(alpha > 0 && std::isfinite(alpha))) {
        throw InputError("It needs a model whose top logit is positive on average.");
    }
    statistics.set("alpha", alpha);
}

void fit(const Fitting& fitting, Statistics& statistics) {
    fitSubspace(fitting, statistics);
    if (!fitting.isScarce() && !fitting.isFold()) {
        setAlpha(statistics, fitting.map([&](const OutputBatch& batch) {
            return measure(statistics, batch, fitting.settings());
        }));
    }
}

/// A subspace fitted on few images leaves them too small a residual, so then α comes from held-out ones.
void calibrate(Statistics& statistics, const at::Tensor& measures) {
    if (!statistics.has("alpha")) {
        setAlpha(statistics, measures);
    }
}

at::Tensor combine(const Statistics& statistics, const at::Tensor& measures) {
    return measures.select(1, Energy).sub(measures.select(1, Residual), statistics.number("alpha"));
}

} // namespace

constinit const ScoreMethod vimScore{.id = "vim",
                                     .title = "ViM",
                                     .summary =
                                         "Energy, less a virtual logit made from the feature's residual.",
                                     .needs = {.lastLayer = true, .referenceImages = true},
                                     .readsLogitLevel = true,
                                     .fitted = {fit, measure, calibrate, combine}};

} // namespace oodscope
