// max softmax(z(x′) ÷ T), after a step that raises it. Liang, Li and Srikant, ICLR 2018.
#include "score/batch.h"
#include "score/methods.h"

namespace oodscope {
namespace {

/// The log-odds has the gradient of log p, but for a positive factor, and keeps it when p rounds to 1.
at::Tensor temperedLogOdds(const OutputBatch& batch, const ScoreSettings& settings) {
    const at::Tensor tempered = batch.logits.div(settings.odinTemperature);
    const auto [top, predicted] = tempered.max(1);
    return top.sub(tempered.scatter(1, predicted.unsqueeze(1), -HUGE_VAL).logsumexp(1));
}

} // namespace

constinit const ScoreMethod odinScore{
    .id = "odin",
    .title = "ODIN",
    .summary = "The top probability at a high temperature, after the image is nudged towards its class.",
    .needs = {.gradient = true},
    .parameters = {"odin_t", "odin_epsilon"},
    .score = [](const ScoreInput& input,
                const ScoreSettings& settings) { return input.confidenceAt(settings.odinTemperature); },
    .perturbing = {.objective = temperedLogOdds, .stepSizes = [](const ScoreSettings& settings) {
                       return std::vector{settings.odinEpsilon};
                   }}};

} // namespace oodscope
