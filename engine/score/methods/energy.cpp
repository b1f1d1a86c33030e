// T log Σ exp(z ÷ T). Liu et al., NeurIPS 2020, with the sign turned.
#include "score/methods.h"

#include <cmath>

namespace oodscope {

constinit const ScoreMethod energyScore{
    .id = "energy",
    .title = "Energy",
    .summary = "The log-sum-exp of the logits: high when any class responds strongly.",
    .needs = {.trueLogits = true},
    .parameters = {"energy_t"},
    .readsLogitLevel = true,
    .score = [](const ScoreInput& input, const ScoreSettings& settings) {
        const double temperature = settings.energyTemperature;
        return input.outputs.logits[input.predicted] -
               temperature * std::log(input.confidenceAt(temperature));
    }};

} // namespace oodscope
