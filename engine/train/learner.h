#pragma once

#include "core/error.h"
#include "core/training_progress.h"
#include "train/kept_memory.h"
#include "train/updater.h"

#include <chrono>
#include <functional>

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

/// What the trainers of classifiers and detectors share: the weights, the schedule and the record of
/// progress. On the CPU, the same state, images, recipe and thread count give the same weights.
class Learner {
public:
    virtual ~Learner() = default;

    virtual std::int64_t stepsPerEpoch() const = 0;
    /// While the epoch has steps left. Throws Diverged.
    virtual void step() = 0;

    const TrainingProgress& progress() const { return progress_; }
    /// A copy, on the CPU.
    TrainerState state() const;

protected:
    using Clock = std::chrono::steady_clock;
    using TensorChoice = std::function<bool(const std::string& name, TensorUse use)>;

    Learner(Network network, const TrainerState& state, const Recipe& recipe, c10::Device device,
            const TensorChoice& isTrained);

    const NativeModel& model() const { return model_; }
    const Recipe& recipe() const { return recipe_; }
    c10::Device device() const { return device_; }
    double epochsDone() const;
    bool isInLastEpoch() const { return std::ssize(progress_.epochs) + 1 == recipe_.epochs; }

    /// These two throw Diverged.
    void descend(const at::Tensor& loss, double accuracy, Clock::time_point began);
    void closeEpoch(std::optional<LossAndAccuracy> validation, Clock::time_point began);

private:
    KeptMemory keptMemory_;
    Recipe recipe_;
    c10::Device device_;
    NativeModel model_;
    Updater updater_;
    TrainingProgress progress_;
};

} // namespace oodscope
