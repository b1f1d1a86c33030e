// −K ÷ Σα. Sensoy et al., "Evidential Deep Learning to Quantify Classification Uncertainty", NeurIPS 2018.
#include "core/dirichlet.h"
#include "score/methods.h"

namespace oodscope {

constinit const ScoreMethod evidentialScore{
    .id = "evidential",
    .title = "Evidential",
    .summary = "Minus the uncertainty: the share of belief that the model's evidence gives to no class.",
    .needs = {.evidence = true},
    .score = [](const ScoreInput& input, const ScoreSettings&) {
        return -Dirichlet(input.outputs.logits).uncertainty();
    }};

} // namespace oodscope
