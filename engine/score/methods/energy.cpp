// log Σ exp z. Liu et al., NeurIPS 2020, with the sign turned.
#include "score/methods.h"

namespace oodscope {

constinit const ScoreMethod energyScore{
    .id = "energy",
    .title = "Energy",
    .summary = "The log-sum-exp of the logits: high when any class responds strongly.",
    .need = ScoreNeed::TrueLogits,
    .score = [](const ScoreInput& input) { return input.logSumExp; }};

} // namespace oodscope
