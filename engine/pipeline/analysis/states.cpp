// Passing arrays between the model, the scores and threshold files.
#include "core/error.h"
#include "model/torch_error.h"
#include "pipeline/analysis/analysis.h"
#include "score/linear_layer.h"
#include "score/registry.h"

namespace oodscope {
namespace {

constexpr const char* stepName = "epsilon";

} // namespace

std::shared_ptr<const Statistics> statisticsOf(const std::optional<LastLayer>& layer) {
    return layer ? std::make_shared<const Statistics>(lastLayerStatistics(layer->weight, layer->bias))
                 : nullptr;
}

std::shared_ptr<const FittedScore> fittedScoreOf(const DecisionRule& rule, const ModelInfo& model) {
    try {
        auto score = std::make_shared<const FittedScore>(*scoreRegistry()[indexOfScore(rule.score)],
                                                         rule.settings, Statistics(*rule.fitted));
        const std::vector<float> trial(model.layout.rowWidth(), 1);
        score->valuesFor({model.layout, {{trial.data()}}});
        return score;
    } catch (const std::exception& error) {
        throw InputError("The arrays of " + rule.name + " do not suit its score and this model (" +
                         gistOf(error) + "). Export it again.");
    }
}

std::shared_ptr<const FittedState> stateOfStep(double stepSize) {
    Statistics statistics;
    statistics.set(stepName, stepSize);
    return std::make_shared<const FittedState>(statistics.state());
}

std::optional<double> stepOfState(const FittedState& state) {
    const Statistics statistics(state);
    return statistics.has(stepName) && statistics[stepName].numel() == 1
               ? std::optional(statistics.number(stepName))
               : std::nullopt;
}

} // namespace oodscope
