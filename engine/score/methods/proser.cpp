// z_c − m, with m the largest placeholder. Zhou et al., "Learning Placeholders for Open-Set Recognition",
// CVPR 2021.
#include "score/methods.h"

namespace oodscope {

constinit const ScoreMethod proserScore{
    .id = "proser",
    .title = "PROSER",
    .summary = "How far the predicted class leads the class “unknown”. Below 0, the model answers “unknown”.",
    .needs = {.placeholders = true},
    .score = [](const ScoreInput& input, const ScoreSettings&) {
        return double{input.outputs.logits[input.predicted]} - input.outputs.unknown.front();
    }};

} // namespace oodscope
