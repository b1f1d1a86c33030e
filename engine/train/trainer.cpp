#include "train/trainer.h"

#include "model/eager.h"
#include "train/objective.h"

#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/tensor.h>
#include <c10/core/GradMode.h>

namespace oodscope {

Trainer::Trainer(Network network, const TrainerState& state, const TrainingImages& images,
                 const Preprocessing& preprocessing, const Recipe& recipe, c10::Device device)
    : Learner(std::move(network), state, recipe, device,
              [](const std::string&, TensorUse use) {
                  return use != TensorUse::RunningMean && use != TensorUse::RunningVariance;
              }),
      batches_(images, recipe), normalise_(preprocessing, model().network.inputChannels, device) {}

void Trainer::step() {
    const auto began = Clock::now();
    const TrainingBatch batch = batches_.at(std::ssize(progress().epochs), progress().steps);
    const at::Tensor input = inputOf(batch.images.pixels, batch.images.size, normalise_, device());
    const auto [loss, accuracy] = lossOf(model(), input, batch, recipe(), epochsDone());
    descend(loss, accuracy.item<double>(), began);
}

/// After only a few steps, the running statistics are still mostly those of the start.
void Trainer::settleNorms(const std::stop_token& stop) {
    const c10::AutoGradMode recording(false);
    const Weights before = state().weights;
    for (std::int64_t pass = recipe().epochs * stepsPerEpoch(); pass < passesToSettle; ++pass) {
        if (stop.stop_requested()) {
            for (const auto& [name, tensor] : before) {
                model().weights.at(name).copy_(tensor);
            }
            throw Cancelled();
        }
        const TrainingBatch batch = batches_.at(pass / stepsPerEpoch(), pass % stepsPerEpoch());
        lossOf(model(), inputOf(batch.images.pixels, batch.images.size, normalise_, device()), batch,
               recipe(), epochsDone());
    }
}

void Trainer::finishEpoch(const TrainingImages& validation, const std::stop_token& stop) {
    const auto began = Clock::now();
    if (isInLastEpoch()) {
        settleNorms(stop);
    }
    closeEpoch(validation.labels.empty()
                   ? std::nullopt
                   : std::optional(evaluate(validation, isInLastEpoch() ? std::stop_token() : stop).figures),
               began);
}

Assessment Trainer::evaluate(const TrainingImages& images, const std::stop_token& stop) const {
    const c10::AutoGradMode recording(false);
    const std::size_t count = images.labels.size();
    const std::size_t batchSize = batchSizeOf(recipe(), images.size);
    Assessment result;
    for (std::size_t first = 0; first < count; first += batchSize) {
        throwIfStopped(stop);
        const std::size_t rows = std::min(batchSize, count - first);
        const auto pixels =
            std::span(images.pixels).subspan(first * images.bytesPerImage(), rows * images.bytesPerImage());
        const BatchOutputs outputs = forward(model(), inputOf(pixels, images.size, normalise_, device()));
        const at::Tensor logits = outputs.logits.to(at::kCPU, at::kDouble);
        const at::Tensor labels = at::tensor(at::IntArrayRef(images.labels).slice(first, rows));
        result.figures.loss += at::cross_entropy_loss(logits, labels).item<double>() * rows / count;
        result.figures.accuracy += logits.argmax(1).eq(labels).sum().item<double>() / count;
        if (outputs.unknown.defined()) {
            const at::Tensor margins = logits.amax(1).sub(outputs.unknown.cpu().flatten());
            std::copy_n(margins.const_data_ptr<double>(), rows, std::back_inserter(result.margins));
        }
    }
    return result;
}

} // namespace oodscope
