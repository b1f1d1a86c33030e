#include "score/registry.h"

#include "core/error.h"
#include "score/methods.h"

#include <algorithm>

namespace oodscope {
namespace {

constexpr std::array registry{&autoScore,
                              &mspScore,
                              &maxLogitScore,
                              &energyScore,
                              &entropyScore,
                              &genScore,
                              &deconfHScore,
                              &deconfGScore,
                              &proserScore,
                              &evidentialScore,
                              &topBoxesScore,
                              &gradNormScore,
                              &klMatchingScore,
                              &mahalanobisScore,
                              &relativeMahalanobisScore,
                              &unitMahalanobisScore,
                              &relativeUnitMahalanobisScore,
                              &residualScore,
                              &vimScore,
                              &reactScore,
                              &genReactScore,
                              &genResidualScore,
                              &pnmlScore,
                              &knnScore,
                              &ashScore,
                              &scaleScore,
                              &fdbdScore,
                              &nciScore,
                              &rtlScore,
                              &robustRtlScore,
                              &onlineRtlScore,
                              &odinScore,
                              &deconfPerturbedScore};

constexpr std::array needSentences{
    std::pair{&ScoreNeeds::classes, "It needs a classifier, and this model has none."},
    std::pair{&ScoreNeeds::boxes, "It needs a detector."},
    std::pair{&ScoreNeeds::trainedDecomposition, "It needs a model that was trained with a DeConf head."},
    std::pair{&ScoreNeeds::placeholders, "It needs a model that was trained with a PROSER head."},
    std::pair{&ScoreNeeds::evidence, "It needs a model that was trained with an evidential head."},
    std::pair{&ScoreNeeds::trueLogits, "It needs logits, and this model gives only probabilities."},
    std::pair{&ScoreNeeds::features, "It needs the model's features, which were not found."},
    std::pair{&ScoreNeeds::lastLayer, "It needs a model whose last layer is linear."},
    std::pair{&ScoreNeeds::nonNegativeFeatures,
              "It needs features that are never negative, and this model's can be."},
    std::pair{&ScoreNeeds::gradient, "It needs the model's gradient, which its format does not give."},
    std::pair{&ScoreNeeds::referenceImages, "It needs a fit or id set."}};

} // namespace

std::span<const ScoreMethod* const> scoreRegistry() {
    return registry;
}

std::size_t indexOfScore(std::string_view id) {
    std::string ids;
    for (std::size_t index = 0; index < registry.size(); ++index) {
        if (registry[index]->id == id) {
            return index;
        }
        ids += (index > 0 ? ", " : "") + std::string(registry[index]->id);
    }
    throw InputError("There is no score called " + std::string(id) + ". The scores are " + ids + ".");
}

ScoreInfo describe(const ScoreMethod& method) {
    ScoreInfo info{.id = std::string(method.id),
                   .title = std::string(method.title),
                   .summary = std::string(method.summary),
                   .kind = method.kind(),
                   .isLogOdds = method.isLogOdds};
    for (const std::string_view key : method.parameters) {
        if (!key.empty()) {
            info.parameters.emplace_back(key);
        }
    }
    return info;
}

std::string unmetNeed(const ScoreMethod& method, const ScoreNeeds& met) {
    for (const auto& [need, sentence] : needSentences) {
        if (method.needs.*need && !(met.*need)) {
            return sentence;
        }
    }
    return {};
}

} // namespace oodscope
