// How a threshold file is held against a model, and put in force.
#include "core/box_row.h"
#include "core/check_images.h"
#include "core/error.h"
#include "pipeline/analysis/analysis.h"
#include "pipeline/work/score_choices.h"
#include "score/registry.h"

#include <cmath>

namespace oodscope {
namespace {

/// Devices and exports of one model agree to about 1e-5 of their outputs' size.
bool agree(std::span<const float> ours, std::span<const float> theirs) {
    constexpr float tolerance = 5e-4F;
    float size = 0;
    for (const float value : theirs) {
        size = std::fmax(size, std::abs(value));
    }
    return std::ranges::equal(ours, theirs, [&](float one, float other) {
        return std::abs(one - other) <= tolerance * size || (!std::isfinite(one) && !std::isfinite(other));
    });
}

/// Probabilities of exactly 0 and 1 are the same for any model.
bool checksAreSaturated(const ModelInfo& model) {
    constexpr float logOfNothing = -87;
    return !model.hasTrueLogits && std::ranges::all_of(model.checkRows, [](float logit) {
        return logit < logOfNothing || logit > -1e-6F;
    });
}

bool reproducesChecks(const DecisionRule& rule, const ModelInfo& model) {
    if (rule.checkRows.size() != checkImageCount * rule.layout.rowWidth() ||
        rule.layout.decomposed != model.layout.decomposed ||
        rule.layout.hasUnknown != model.layout.hasUnknown ||
        rule.layout.boxes.count != model.layout.boxes.count ||
        rule.layout.boxes.classes != model.layout.boxes.classes) {
        return false;
    }
    for (int image = 0; image < checkImageCount; ++image) {
        const ImageOutputs ours = checkOutputs(model.layout, model.checkRows, image);
        const ImageOutputs theirs = checkOutputs(rule.layout, rule.checkRows, image);
        // Boxes of nearly equal confidence may change places, which leaves this column as it is.
        if (model.layout.isDetector() &&
            !agree(BoxRow(ours.boxes, model.layout.boxes).column(BoxRow::LogOdds),
                   BoxRow(theirs.boxes, rule.layout.boxes).column(BoxRow::LogOdds))) {
            return false;
        }
        // An export may hide the features, which matters only to a score that needs them.
        const bool bothHaveFeatures = !ours.features.empty() && !theirs.features.empty();
        if (!agree(ours.logits, theirs.logits) || !agree(ours.h, theirs.h) ||
            !agree(ours.unknown, theirs.unknown) ||
            (bothHaveFeatures && !agree(ours.features, theirs.features))) {
            return false;
        }
    }
    return true;
}

} // namespace

ScoreChoices choicesUnder(std::shared_ptr<const DecisionRule> rule, const Run& run) {
    const ModelInfo& model = run.info();
    if (rule->modelHash != model.hash && checksAreSaturated(model)) {
        throw InputError(rule->name + " was made for another model file, and the probabilities of " +
                         model.name +
                         " are too saturated to show that it is the same model. Open that file, or export a "
                         "threshold for this one.");
    }
    if (!reproducesChecks(*rule, model)) {
        throw InputError(
            rule->name + " was made for another model: " + model.name +
            " does not give its check vectors. Open that model, or export a threshold for this one.");
    }
    checkSettings(rule->settings);
    ScoreChoices choices{.chosen = indexOfScore(rule->score), .settings = rule->settings};
    const ScoreMethod& method = methodOf(choices.chosen);
    const bool fallsBack = hasFallback(choices.chosen) && rule->fitted->empty();
    if (const std::string reason = whyModelCannot(choices.chosen, run); !reason.empty() && !fallsBack) {
        throw InputError(rule->name + " uses the score " + rule->score + ", which this model cannot give. " +
                         reason);
    }
    if (method.kind() == ScoreKind::Pooled) {
        throw InputError(rule->name + " uses the score " + rule->score +
                         ", on which no threshold carries over.");
    }
    if (method.kind() == ScoreKind::Fitted && !fallsBack) {
        choices.fittedByRule = fittedScoreOf(*rule, model);
    }
    if (method.kind() == ScoreKind::Perturbing && method.needs.referenceImages &&
        !stepOfState(*rule->fitted)) {
        throw InputError(rule->name + " does not hold the step size of its score. Export it again.");
    }
    choices.rule = std::move(rule);
    return choices;
}

} // namespace oodscope
