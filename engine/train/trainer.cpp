#include "train/trainer.h"

#include "model/eager.h"
#include "train/objective.h"

#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/tensor.h>
#include <c10/core/GradMode.h>

#include <chrono>
#include <cmath>
#include <numbers>

namespace oodscope {
namespace {

using Clock = std::chrono::steady_clock;

double secondsSince(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

NativeModel trainableCopy(NativeModel model, c10::Device device) {
    const auto format = device.is_cpu() ? at::MemoryFormat::ChannelsLast : at::MemoryFormat::Contiguous;
    for (auto& [name, tensor] : model.weights) {
        const TensorUse use = model.network.tensors.at(name).use;
        tensor = tensor.to(device).clone(tensor.dim() == 4 ? format : at::MemoryFormat::Contiguous);
        tensor.requires_grad_(use != TensorUse::RunningMean && use != TensorUse::RunningVariance);
    }
    return model;
}

Weights copyOnCpu(Weights weights) {
    for (auto& [name, tensor] : weights) {
        tensor = tensor.detach().cpu().clone(at::MemoryFormat::Contiguous);
    }
    return weights;
}

bool areFinite(const Weights& weights) {
    return std::ranges::all_of(
        weights, [](const Weights::value_type& named) { return named.second.isfinite().all().item<bool>(); });
}

} // namespace

Trainer::Trainer(Network network, const TrainerState& state, const TrainingImages& images,
                 const Preprocessing& preprocessing, const Recipe& recipe, c10::Device device)
    : recipe_(recipe), device_(device), model_(trainableCopy({std::move(network), state.weights}, device)),
      updater_(model_, recipe, state.moments), batches_(images, recipe),
      normalise_(preprocessing, model_.network.inputChannels, device), progress_(state.progress) {}

double Trainer::epochsDone() const {
    return static_cast<double>(progress_.epochs.size()) +
           static_cast<double>(progress_.steps) / stepsPerEpoch();
}

void Trainer::step() {
    const auto began = Clock::now();
    const std::int64_t epoch = std::ssize(progress_.epochs);
    const TrainingBatch batch = batches_.at(epoch, progress_.steps);
    const at::Tensor input = inputOf(batch.images.pixels, batch.images.size, normalise_, device_);
    const auto [loss, accuracy] = lossOf(model_, input, batch, recipe_, epochsDone());
    // Read before the backward pass is queued, so that a GPU works on that while the next batch is made.
    const LossAndAccuracy figures{loss.item<double>(), accuracy.item<double>()};
    if (!std::isfinite(figures.loss)) {
        throw Diverged(epoch + 1);
    }
    const double rate =
        recipe_.learningRate * (1 + std::cos(std::numbers::pi * epochsDone() / recipe_.epochs)) / 2;
    updater_.step(loss, rate, epoch * stepsPerEpoch() + ++progress_.steps);
    progress_.sums.loss += figures.loss;
    progress_.sums.accuracy += figures.accuracy;
    progress_.seconds += secondsSince(began);
}

/// After only a few steps, the running statistics are still mostly those of the start.
void Trainer::settleNorms(const std::stop_token& stop) {
    const c10::AutoGradMode recording(false);
    const Weights before = copyOnCpu(model_.weights);
    for (std::int64_t pass = recipe_.epochs * stepsPerEpoch(); pass < passesToSettle; ++pass) {
        if (stop.stop_requested()) {
            for (const auto& [name, tensor] : before) {
                model_.weights.at(name).copy_(tensor);
            }
            throw Cancelled();
        }
        const TrainingBatch batch = batches_.at(pass / stepsPerEpoch(), pass % stepsPerEpoch());
        lossOf(model_, inputOf(batch.images.pixels, batch.images.size, normalise_, device_), batch, recipe_,
               epochsDone());
    }
}

void Trainer::finishEpoch(const TrainingImages& validation, const std::stop_token& stop) {
    const auto began = Clock::now();
    const bool isLast = std::ssize(progress_.epochs) + 1 == recipe_.epochs;
    if (isLast) {
        settleNorms(stop);
    }
    const auto steps = static_cast<double>(progress_.steps);
    EpochReport report{.training = {progress_.sums.loss / steps, progress_.sums.accuracy / steps}};
    if (!validation.labels.empty()) {
        report.validation = evaluate(validation, isLast ? std::stop_token() : stop).figures;
    }
    // Guessing costs the logarithm of the classes' number, which is a few at most.
    constexpr double hopelessLoss = 100;
    if ((isLast && report.training.loss > hopelessLoss) || !areFinite(model_.weights) ||
        (report.validation && !std::isfinite(report.validation->loss))) {
        throw Diverged(progress_.epochs.size() + 1);
    }
    report.seconds = progress_.seconds + secondsSince(began);
    progress_ = {.epochs = std::move(progress_.epochs)};
    progress_.epochs.push_back(report);
}

Evaluation Trainer::evaluate(const TrainingImages& images, const std::stop_token& stop) const {
    const c10::AutoGradMode recording(false);
    const std::size_t count = images.labels.size();
    const std::size_t batchSize = batchSizeOf(recipe_, images.size);
    Evaluation result;
    for (std::size_t first = 0; first < count; first += batchSize) {
        throwIfStopped(stop);
        const std::size_t rows = std::min(batchSize, count - first);
        const auto pixels =
            std::span(images.pixels).subspan(first * images.bytesPerImage(), rows * images.bytesPerImage());
        const BatchOutputs outputs = forward(model_, inputOf(pixels, images.size, normalise_, device_));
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

TrainerState Trainer::state() const {
    return {copyOnCpu(model_.weights), copyOnCpu(updater_.moments()), progress_};
}

} // namespace oodscope
