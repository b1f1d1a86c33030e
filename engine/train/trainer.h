#pragma once

#include "model/normaliser.h"
#include "train/batch_source.h"
#include "train/learner.h"

namespace oodscope {

struct Assessment {
    LossAndAccuracy figures;     ///< The loss is cross-entropy.
    std::vector<double> margins; ///< For PROSER: by how much each image's class leads "unknown".
};

/// Trains a classifier a step at a time.
class Trainer : public Learner {
public:
    /// A training of fewer steps ends with forward passes up to this many, for its running statistics.
    static constexpr std::int64_t passesToSettle = 60;

    /// The images must outlive it.
    Trainer(Network network, const TrainerState& state, const TrainingImages& images,
            const Preprocessing& preprocessing, const Recipe& recipe, c10::Device device);

    std::int64_t stepsPerEpoch() const override { return batches_.batchesPerEpoch(); }
    void step() override;
    /// Once the epoch has no steps left. Throws Diverged. `validation` may be empty. A stop leaves the state
    /// as it was.
    void finishEpoch(const TrainingImages& validation, const std::stop_token& stop);

    Assessment evaluate(const TrainingImages& images, const std::stop_token& stop) const;

private:
    void settleNorms(const std::stop_token& stop);

    BatchSource batches_;
    Normaliser normalise_;
};

} // namespace oodscope
