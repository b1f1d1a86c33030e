#include "pipeline/work/score_choices.h"

#include "core/box_row.h"
#include "core/check_images.h"
#include "core/error.h"
#include "pipeline/analysis/analysis.h"
#include "score/methods.h"
#include "score/registry.h"

#include <cmath>
#include <format>

namespace oodscope {
namespace {

ImageOutputs checkOutputs(const OutputLayout& layout, std::span<const float> rows, std::size_t image) {
    return layout.split(rows.subspan(image * layout.rowWidth(), layout.rowWidth()));
}

ScoreNeeds needsMetBy(const Run& run) {
    const ModelInfo& model = run.info();
    ScoreNeeds met{.classes = model.layout.classes > 0,
                   .trueLogits = model.hasTrueLogits,
                   .features = model.layout.features > 0,
                   .nonNegativeFeatures = true,
                   .lastLayer = run.lastLayer() != nullptr,
                   .trainedDecomposition = model.decomposition == Decomposition::Trained,
                   .placeholders = model.layout.hasUnknown,
                   .evidence = model.isEvidential,
                   .boxes = model.layout.isDetector(),
                   .gradient = run.program() != nullptr,
                   .referenceImages = true};
    for (int image = 0; image < checkImageCount; ++image) {
        met.nonNegativeFeatures &=
            std::ranges::none_of(checkOutputs(model.layout, model.checkRows, image).features,
                                 [](float feature) { return feature < 0; });
    }
    return met;
}

std::string setsText(const SetCollection& sets, const std::function<bool(Role)>& counts) {
    std::string text;
    for (const SetResults& set : sets) {
        const SetView& view = set.view();
        if (counts(view.role)) {
            text += std::format("\n{} {} {}", static_cast<std::uint32_t>(view.id),
                                static_cast<const void*>(view.images.get()), nameOf(view.role));
            text += std::format(" {}", set.fileLabelsVersion());
            for (const std::int32_t label : view.classOfFolder) {
                text += std::format(" {}", label);
            }
        }
    }
    return text;
}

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

bool hasSingleLogit(const ModelInfo& model) {
    return model.layout.classes == 2 && model.checkRows.front() == 0 &&
           model.checkRows[model.layout.rowWidth()] == 0;
}

Role referenceRoleOf(const Run& run, const SetCollection& sets) {
    const Role usual = sets.referenceRole();
    return sets.has(usual) || run.info().layout.classes > 0 ? usual : Role::Audit;
}

std::string whyModelCannot(std::size_t score, const Run& run) {
    return unmetNeed(*scoreRegistry()[score], needsMetBy(run));
}

std::string whyUnavailable(std::size_t score, const Run& run, const SetCollection& sets,
                           const ScoreChoices& choices) {
    if (choices.isRuled(score)) {
        return {};
    }
    const ScoreMethod& method = *scoreRegistry()[score];
    if (&method == &autoScore && run.info().layout.isDetector()) {
        return "A detector's default needs no statistics.";
    }
    ScoreNeeds met = needsMetBy(run);
    met.referenceImages = sets.has(referenceRoleOf(run, sets));
    if (std::string reason = unmetNeed(method, met); !reason.empty() || method.kind() != ScoreKind::Pooled) {
        return reason;
    }
    if (!sets.has(Role::Id) || !(sets.has(Role::Ood) || sets.has(Role::Audit))) {
        return "It needs an id set, and an ood or audit set to pool with it.";
    }
    const std::string baseReason = whyModelCannot(indexOfScore(choices.settings.rtlBase), run);
    return baseReason.empty() ? ""
                              : "Its base, " + choices.settings.rtlBase + ", is not available. " + baseReason;
}

std::string settingsText(const ScoreMethod& method, const ScoreSettings& settings) {
    std::string text;
    for (const ScoreParameter& parameter : scoreParameters) {
        if (std::ranges::find(method.parameters, parameter.key) != method.parameters.end()) {
            text += std::format("{} ", settings.*parameter.value);
        }
    }
    return text;
}

std::string basisOf(std::size_t score, const Run& run, const SetCollection& sets,
                    const ScoreChoices& choices) {
    const ScoreMethod& method = *scoreRegistry()[score];
    const std::string own = settingsText(method, choices.settings);
    if (choices.isRuled(score)) {
        return own + std::format("rule {}", static_cast<const void*>(choices.rule.get())) +
               (choices.fittedByRule ? setsText(sets, [](Role role) { return role != Role::Audit; }) : "");
    }
    if (method.kind() == ScoreKind::Pooled) {
        const std::string& base = choices.settings.rtlBase;
        return base + " " + settingsText(*scoreRegistry()[indexOfScore(base)], choices.settings) +
               setsText(sets, [](Role) { return true; });
    }
    const Role source =
        method.kind() == ScoreKind::Perturbing && sets.has(Role::Id) ? Role::Id : referenceRoleOf(run, sets);
    return own + setsText(sets, [&](Role role) { return method.needs.referenceImages && role == source; });
}

void checkSettings(const ScoreSettings& settings) {
    settings.check();
    std::string bases;
    for (const ScoreMethod* method : scoreRegistry()) {
        if (method->kind() == ScoreKind::Direct) {
            if (method->id == settings.rtlBase) {
                return;
            }
            bases += (bases.empty() ? "" : ", ") + std::string(method->id);
        }
    }
    throw InputError("The base of RTL must be one of " + bases + ".");
}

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
    const ScoreMethod& method = *scoreRegistry()[choices.chosen];
    const bool fallsBack =
        method.kind() == ScoreKind::Fitted && method.score != nullptr && rule->fitted->empty();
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
