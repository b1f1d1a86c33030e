#pragma once

#include "model/detector/detr.h"
#include "train/box_losses.h"
#include "train/learner.h"

namespace oodscope {

struct DetectorExample {
    BoxTargets targets;
    DetrMemory memory; ///< With a frozen encoder.
    /// Without: its bytes as 1 × height × width × 3, on the CPU.
    std::function<at::Tensor()> pixels;
};

std::int64_t objectsIn(std::span<const DetectorExample> examples);

/// Fine-tunes DETR as Cal-DETR does. BatchNorms stay as they are, and there is no dropout.
class DetectorTrainer : public Learner {
public:
    /// The examples must outlive it.
    DetectorTrainer(const Detr& detr, const TrainerState& state, std::span<const DetectorExample> examples,
                    const Preprocessing& preprocessing, const Recipe& recipe, c10::Device device);

    std::int64_t stepsPerEpoch() const override;
    void step() override;
    /// Once it has no steps left. Throws Diverged. A stop leaves the state as it was.
    void finishEpoch(std::span<const DetectorExample> validation, const std::stop_token& stop);

private:
    std::size_t batchSize() const;
    /// Appends to both.
    void run(const DetectorExample& example, bool isMirrored, std::vector<QueryOutputs>& outputs,
             std::vector<BoxTargets>& targets) const;

    Detr detr_; ///< It shares its tensors with model().
    std::span<const DetectorExample> examples_;
    std::int64_t objects_;
    Preprocessing preprocessing_;
};

} // namespace oodscope
