// w_c·(f − μ) ÷ ‖f − μ‖ + 1e-4·‖f‖₁. Liu and Qin, CVPR 2025.
#include "score/methods.h"
#include "score/parts/mean_feature.h"

namespace oodscope {
namespace {

at::Tensor alignment(const Statistics& statistics, const OutputBatch& batch,
                     const ScoreSettings& /*settings*/) {
    constexpr double lengthWeight = 1e-4;
    const at::Tensor classWeights = statistics["weight"].index_select(0, batch.logits.argmax(1));
    return unitRows(batch.features.sub(statistics["mean_feature"]))
        .mul(classWeights)
        .sum(1)
        .add(batch.features.abs().sum(1), lengthWeight);
}

} // namespace

constinit const ScoreMethod nciScore{
    .id = "nci",
    .title = "NCI",
    .summary = "How well the centred feature lines up with the weights of its predicted class.",
    .needs = {.lastLayer = true, .referenceImages = true},
    .fitted = {.fit = fitMeanFeature, .measure = alignment}};

} // namespace oodscope
