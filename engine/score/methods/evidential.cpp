// −K ÷ Σα. Sensoy et al., "Evidential Deep Learning to Quantify Classification Uncertainty", NeurIPS 2018.
#include "score/methods.h"

#include <cmath>

namespace oodscope {

constinit const ScoreMethod evidentialScore{
    .id = "evidential",
    .title = "Evidential",
    .summary = "Minus the uncertainty: the share of belief that the model's evidence gives to no class.",
    .needs = {.evidence = true},
    .score = [](const ScoreInput& input, const ScoreSettings&) {
        // The logits are log α.
        return -static_cast<double>(input.outputs.logits.size()) * std::exp(-input.logSumExp);
    }};

} // namespace oodscope
