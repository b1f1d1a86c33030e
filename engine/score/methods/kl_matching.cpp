// −min_k KL(p ‖ q_k), where q_k is the mean p of the images predicted k. Hendrycks et al., ICML 2022.
#include "score/fitting.h"
#include "score/methods.h"

namespace oodscope {
namespace {

void fitTemplates(const Fitting& fitting, Statistics& statistics) {
    const at::Tensor predicted = fitting.map([](const OutputBatch& batch) { return batch.logits.argmax(1); });
    const at::Tensor counts = predicted.bincount({}, fitting.classes());
    const at::Tensor present = counts.gt(0);
    const at::Tensor rowOfClass = present.cumsum(0).sub(1);
    const at::Tensor sums =
        counts.new_zeros({present.sum().item<std::int64_t>(), fitting.classes()}, at::kDouble);
    fitting.forEach([&](const OutputBatch& batch) {
        sums.index_add_(0, rowOfClass.index_select(0, batch.logits.argmax(1)), batch.logits.softmax(1));
    });
    const at::Tensor templates = sums.div(counts.masked_select(present).unsqueeze(1));
    statistics.set("log_templates", templates.clamp_min(std::numeric_limits<double>::min()).log());
}

at::Tensor negativeDivergence(const Statistics& statistics, const OutputBatch& batch,
                              const ScoreSettings& /*settings*/) {
    const at::Tensor logP = batch.logits.log_softmax(1);
    const at::Tensor p = logP.exp();
    return p.mm(statistics["log_templates"].t()).amax(1).sub(p.mul(logP).sum(1));
}

} // namespace

constinit const ScoreMethod klMatchingScore{
    .id = "kl_matching",
    .title = "KL matching",
    .summary = "How closely the class probabilities match the usual ones of some class.",
    .needs = {.referenceImages = true},
    .fitted = {.fit = fitTemplates, .measure = negativeDivergence}};

} // namespace oodscope
