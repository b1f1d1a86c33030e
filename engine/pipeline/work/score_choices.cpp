#include "pipeline/work/score_choices.h"

#include "core/check_images.h"
#include "core/error.h"
#include "pipeline/work/set_identity.h"
#include "score/methods.h"
#include "score/registry.h"

#include <format>

namespace oodscope {
namespace {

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
            text += std::format("\n{}{} {}", identityOf(view), nameOf(view.role), set.fileLabelsVersion());
            for (const std::int32_t label : view.classOfFolder) {
                text += std::format(" {}", label);
            }
        }
    }
    return text;
}

} // namespace

const ScoreMethod& methodOf(std::size_t score) {
    return *scoreRegistry()[score];
}

bool hasFallback(std::size_t score) {
    return methodOf(score).kind() == ScoreKind::Fitted && methodOf(score).score != nullptr;
}

bool hasSingleLogit(const ModelInfo& model) {
    return model.layout.classes == 2 && model.checkRows.front() == 0 &&
           model.checkRows[model.layout.rowWidth()] == 0;
}

Role sourceRoleOf(ScoreKind kind, const OutputLayout& layout, const std::function<bool(Role)>& hasSet) {
    if (hasSet(Role::Fit) && !(kind == ScoreKind::Perturbing && hasSet(Role::Id))) {
        return Role::Fit;
    }
    return hasSet(Role::Id) || layout.classes > 0 ? Role::Id : Role::Audit;
}

Role referenceRoleOf(const Run& run, const SetCollection& sets) {
    return sourceRoleOf(ScoreKind::Fitted, run.info().layout, [&](Role role) { return sets.has(role); });
}

std::string whyModelCannot(std::size_t score, const Run& run) {
    return unmetNeed(methodOf(score), needsMetBy(run));
}

std::string whyUnavailable(std::size_t score, const Run& run, const SetCollection& sets,
                           const ScoreChoices& choices) {
    if (choices.isRuled(score)) {
        return {};
    }
    const ScoreMethod& method = methodOf(score);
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
    const ScoreMethod& method = methodOf(score);
    const std::string own = settingsText(method, choices.settings);
    if (choices.isRuled(score)) {
        return own + std::format("rule {}", static_cast<const void*>(choices.rule.get())) +
               (choices.fittedByRule ? setsText(sets, [](Role role) { return role != Role::Audit; }) : "");
    }
    if (method.kind() == ScoreKind::Pooled) {
        const std::string& base = choices.settings.rtlBase;
        return base + " " + settingsText(methodOf(indexOfScore(base)), choices.settings) +
               setsText(sets, [](Role) { return true; });
    }
    const Role source =
        sourceRoleOf(method.kind(), run.info().layout, [&](Role role) { return sets.has(role); });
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

} // namespace oodscope
