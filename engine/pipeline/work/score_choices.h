#pragma once

#include "pipeline/work/run.h"

namespace oodscope {

struct ScoreMethod;

/// What the user has asked of the scores.
struct ScoreChoices {
    std::size_t chosen = 0;
    std::vector<std::size_t> requested;
    ScoreSettings settings;
    std::shared_ptr<const DecisionRule> rule;
    std::shared_ptr<const FittedScore> fittedByRule; ///< Null when the rule's score has no statistics.

    bool isRuled(std::size_t score) const { return rule && score == chosen; }
    bool isRequested(std::size_t score) const {
        return std::ranges::find(requested, score) != requested.end();
    }
};

const ScoreMethod& methodOf(std::size_t score);
/// Whether a Fitted score has a Direct one to stand in while it has no statistics.
bool hasFallback(std::size_t score);

/// The role that statistics are fitted on. A model with no classifier has no score without them, so it judges
/// audit images by each other when there is nothing else.
Role referenceRoleOf(const Run& run, const SetCollection& sets);
/// The same for any kind of score. A perturbing one is tuned on id where it can be.
Role sourceRoleOf(ScoreKind kind, const OutputLayout& layout, const std::function<bool(Role)>& hasSet);

bool hasSingleLogit(const ModelInfo& model);

/// Why the model rules the score out, whatever the sets; empty when it does not.
std::string whyModelCannot(std::size_t score, const Run& run);
/// Why the model or the sets' roles do.
std::string whyUnavailable(std::size_t score, const Run& run, const SetCollection& sets,
                           const ScoreChoices& choices);

/// The values of the settings that the method reads.
std::string settingsText(const ScoreMethod& method, const ScoreSettings& settings);

/// Everything but the model that a score's values depend on. They hold for as long as this text stays the
/// same.
std::string basisOf(std::size_t score, const Run& run, const SetCollection& sets,
                    const ScoreChoices& choices);

/// Throws InputError when a number is out of range or RTL's base is not a Direct score.
void checkSettings(const ScoreSettings& settings);

/// The choices that put a rule in force. Throws InputError unless the run's model is the rule's.
ScoreChoices choicesUnder(std::shared_ptr<const DecisionRule> rule, const Run& run);

} // namespace oodscope
