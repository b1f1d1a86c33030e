#pragma once

#include "core/fitted_state.h"

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace oodscope {

/// What a score's value depends on, besides the image.
enum class ScoreKind : std::uint8_t {
    Direct,     ///< Nothing. These are always ready.
    Fitted,     ///< The last layer, or statistics of the fit images; of the id images when there are none.
    Pooled,     ///< The other images of its set and of id, so that no threshold on it can be exported.
    Perturbing, ///< The gradient, so that the model runs again.
};

struct ScoreInfo {
    std::string id;      ///< "gen"
    std::string title;   ///< "GEN"
    std::string summary; ///< What it measures, in a sentence.
    ScoreKind kind = ScoreKind::Direct;
    /// The keys of the ScoreParameters that it reads. A pooled score reads ScoreSettings::rtlBase.
    std::vector<std::string> parameters;
    /// The value is the log-odds of a probability. The window shows that probability.
    bool isLogOdds = false;

    std::string unavailable; ///< Why this model and these sets cannot give it; empty when they can.
    /// Every scored image has a value. The others have empty columns until they are asked for and worked out.
    bool isReady = false;
    bool isRequested = false; ///< Among those of Session::requestScores().
    /// Only `auto`: its values stand in for the real ones, until its statistics are fitted.
    bool isProvisional = false;
    /// Changes whenever its values are worked out anew, after which an old cut means nothing.
    std::uint64_t scale = 0;
    std::string note; ///< Sentences on how it was fitted: on which images, and with what chosen.
    std::shared_ptr<const FittedState> fitted; ///< Null when it has none.
};

} // namespace oodscope
