#pragma once

#include "core/error.h"
#include "core/training_progress.h"
#include "model/normaliser.h"
#include "train/batch_source.h"
#include "train/kept_memory.h"
#include "train/updater.h"

namespace oodscope {

/// All that training needs to go on from some step.
struct TrainerState {
    Weights weights;
    Weights moments; ///< Empty at the start.
    TrainingProgress progress;
};

class Diverged : public InputError {
public:
    explicit Diverged(std::size_t epoch)
        : InputError("Training diverged in epoch " + std::to_string(epoch) +
                     ", so no model was written. Lower the learning rate, or clip the gradient.") {}
};

struct Evaluation {
    LossAndAccuracy figures;     ///< The loss is cross-entropy.
    std::vector<double> margins; ///< For PROSER: by how much each image's class leads "unknown".
};

/// Trains a step at a time. On the CPU, the same state, images, recipe and thread count give the same
/// weights.
class Trainer {
public:
    /// A training of fewer steps ends with forward passes up to this many, for its running statistics.
    static constexpr std::int64_t passesToSettle = 60;

    /// The images must outlive it.
    Trainer(Network network, const TrainerState& state, const TrainingImages& images,
            const Preprocessing& preprocessing, const Recipe& recipe, c10::Device device);

    std::int64_t stepsPerEpoch() const { return batches_.batchesPerEpoch(); }
    const TrainingProgress& progress() const { return progress_; }

    /// While the epoch has steps left. These two throw Diverged.
    void step();
    /// Once it has none. `validation` may be empty. A stop leaves the state as it was.
    void finishEpoch(const TrainingImages& validation, const std::stop_token& stop);

    Evaluation evaluate(const TrainingImages& images, const std::stop_token& stop) const;
    /// A copy, on the CPU.
    TrainerState state() const;

private:
    double epochsDone() const;
    void settleNorms(const std::stop_token& stop);

    KeptMemory keptMemory_;
    Recipe recipe_;
    c10::Device device_;
    NativeModel model_;
    Updater updater_;
    BatchSource batches_;
    Normaliser normalise_;
    TrainingProgress progress_;
};

} // namespace oodscope
