#pragma once

#include "score/method.h"
#include "score/output_rows.h"

#include <functional>
#include <memory>
#include <span>
#include <stop_token>
#include <unordered_map>

namespace oodscope {

/// A Fitted score with its statistics. Immutable, so any thread may use it.
class FittedScore {
public:
    using HeldOutValues = std::unordered_map<ContentId, double>;

    /// How an image that the statistics contain, or a copy of it, is scored.
    enum class Fitted : std::uint8_t { HeldOut, LikeAnyOther };

    /// With no `heldOut`, it takes those that state() has put among the statistics.
    FittedScore(const ScoreMethod& method, ScoreSettings settings, const Statistics& statistics,
                HeldOutValues heldOut = {});

    /// Throws an InputError rather than give a value that is not finite.
    std::vector<double> valuesFor(const OutputRows& images, const std::stop_token& stop = {},
                                  Fitted fitted = Fitted::HeldOut) const;

    const std::shared_ptr<const FittedState>& state() const { return state_; }
    const std::string& note() const;
    /// How many different images it was fitted on.
    std::size_t imageCount() const { return heldOut_.size(); }

private:
    const ScoreMethod* method_;
    ScoreSettings settings_;
    std::shared_ptr<const Statistics> statistics_;
    std::shared_ptr<const FittedState> state_;
    HeldOutValues heldOut_;
};

struct FitOutcome {
    std::shared_ptr<const FittedScore> score; ///< Null when the images cannot support it.
    std::string refusal;                      ///< Then, why.
};

struct FitRequest {
    static constexpr std::size_t mostImages = 50'000;

    std::vector<const ScoreMethod*> methods;
    OutputRows reference;                        ///< Beyond mostImages, a sample of them is taken.
    std::shared_ptr<const Statistics> lastLayer; ///< Null for a model with none.
    ScoreSettings settings;
};

/// Fits each method on the reference images, and again without each fold of them. The result does not depend
/// on their order. `onProgress` is given the share that is done.
std::vector<FitOutcome> fitScores(FitRequest request, const std::stop_token& stop = {},
                                  const std::function<void(double)>& onProgress = {});

} // namespace oodscope
