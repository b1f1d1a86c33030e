#pragma once

#include "core/job_control.h"
#include "core/snapshot.h"
#include "model/runnable.h"
#include "score/fitted_score.h"

#include <functional>
#include <map>
#include <stop_token>

// Working out the scores that are not Direct, from a snapshot. It is slow, so call it off the worker thread.
namespace oodscope {

/// What has been worked out of one score.
struct Analysis {
    std::size_t score = 0;
    /// By image. NaN for those that the snapshot had not scored, or that a stop left undone.
    std::map<SetId, std::vector<double>> columns;
    std::shared_ptr<const FittedScore> fitted;
    std::optional<double> stepSize; ///< A perturbing score's.
    std::string note;
    std::string refusal; ///< Why these images cannot support it.
};

/// A last layer in the form that the scores keep; null for none.
std::shared_ptr<const Statistics> statisticsOf(const std::optional<LastLayer>& layer);

/// These two throw Cancelled when they are stopped.
std::vector<Analysis> analyseFitted(const Snapshot& snapshot, std::span<const std::size_t> scores,
                                    Role reference, std::shared_ptr<const Statistics> lastLayer,
                                    const JobControl& control);
Analysis analysePooled(const Snapshot& snapshot, std::size_t score, const JobControl& control);

/// Goes on from what is done. When it is stopped it returns that far.
Analysis analysePerturbing(const Snapshot& snapshot, Analysis done, const TensorProgram& program,
                           const JobControl& control);

/// The statistics that a threshold file holds for a Fitted score. Throws InputError when they do not suit
/// the model.
std::shared_ptr<const FittedScore> fittedScoreOf(const DecisionRule& rule, const ModelInfo& model);
/// A perturbing score's step size as a threshold file holds it, and back.
std::shared_ptr<const FittedState> stateOfStep(double stepSize);
std::optional<double> stepOfState(const FittedState& state);

} // namespace oodscope
