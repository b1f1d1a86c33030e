#include "score/registry.h"

#include "core/error.h"
#include "score/methods.h"

#include <array>

namespace oodscope {
namespace {

constexpr std::array registry{&autoScore,    &mspScore, &maxLogitScore, &energyScore,
                              &entropyScore, &genScore, &deconfHScore,  &deconfGScore};

std::string whyUnavailable(ScoreNeed need, const ModelInfo& model) {
    if (need == ScoreNeed::TrueLogits && !model.hasTrueLogits) {
        return "It needs logits, and this model gives only probabilities.";
    }
    if (need == ScoreNeed::TrainedDecomposition && model.decomposition != Decomposition::Trained) {
        return "It needs a model that was trained with a DeConf head.";
    }
    return {};
}

} // namespace

std::span<const ScoreMethod* const> scoreRegistry() {
    return registry;
}

std::vector<ScoreInfo> describeScores(const ModelInfo* model) {
    std::vector<ScoreInfo> scores;
    scores.reserve(registry.size());
    for (const ScoreMethod* method : registry) {
        scores.push_back({.id = std::string(method->id),
                          .title = std::string(method->title),
                          .summary = std::string(method->summary),
                          .isLogOdds = method->isLogOdds,
                          .unavailable = model != nullptr ? whyUnavailable(method->need, *model) : ""});
    }
    return scores;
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

} // namespace oodscope
