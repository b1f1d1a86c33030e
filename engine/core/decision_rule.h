#pragma once

#include "core/fitted_state.h"
#include "core/model_info.h"
#include "core/score_settings.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace oodscope {

struct BoxRule;

/// What a threshold file says, as far as judging images needs it.
struct DecisionRule {
    std::string name; ///< The file's, for messages.
    std::string score;
    ScoreSettings settings;
    std::shared_ptr<const FittedState> fitted; ///< Never null; empty when the score has nothing fitted.
    double cut = 0;
    double temperature = 1;
    std::shared_ptr<const BoxRule> boxes; ///< A detector's only.
    /// The share of held-out ID images that the cut kept, and how many there were.
    std::optional<double> idKept;
    std::size_t idImages = 0;

    std::string modelHash;
    Preprocessing preprocessing;
    Precision precision;
    std::vector<std::string> classes;
    /// The model's outputs for the check images, as in ModelInfo::checkRows.
    OutputLayout layout;
    std::vector<float> checkRows;
};

} // namespace oodscope
