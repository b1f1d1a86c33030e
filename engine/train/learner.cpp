#include "train/learner.h"

#include <cmath>
#include <numbers>

namespace oodscope {
namespace {

double secondsSince(std::chrono::steady_clock::time_point start) {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

NativeModel trainableCopy(NativeModel model, c10::Device device, const auto& isTrained) {
    const auto format = device.is_cpu() ? at::MemoryFormat::ChannelsLast : at::MemoryFormat::Contiguous;
    for (auto& [name, tensor] : model.weights) {
        tensor = tensor.to(device).clone(tensor.dim() == 4 ? format : at::MemoryFormat::Contiguous);
        tensor.requires_grad_(isTrained(name, model.network.tensors.at(name).use));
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

Learner::Learner(Network network, const TrainerState& state, const Recipe& recipe, c10::Device device,
                 const TensorChoice& isTrained)
    : recipe_(recipe), device_(device),
      model_(trainableCopy({std::move(network), state.weights}, device, isTrained)),
      updater_(model_, recipe, state.moments), progress_(state.progress) {}

double Learner::epochsDone() const {
    return static_cast<double>(progress_.epochs.size()) +
           static_cast<double>(progress_.steps) / stepsPerEpoch();
}

void Learner::descend(const at::Tensor& loss, double accuracy, Clock::time_point began) {
    const std::int64_t epoch = std::ssize(progress_.epochs);
    // Read before the backward pass is queued, so that a GPU works on that while the next batch is made.
    const LossAndAccuracy figures{loss.item<double>(), accuracy};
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

void Learner::closeEpoch(std::optional<LossAndAccuracy> validation, Clock::time_point began) {
    const auto steps = static_cast<double>(progress_.steps);
    EpochReport report{{progress_.sums.loss / steps, progress_.sums.accuracy / steps}, validation};
    // Guessing costs a classifier a few at most, and a detector some tens over all its layers.
    constexpr double hopelessLoss = 100;
    if ((isInLastEpoch() && report.training.loss > hopelessLoss) || !areFinite(model_.weights) ||
        (report.validation && !std::isfinite(report.validation->loss))) {
        throw Diverged(progress_.epochs.size() + 1);
    }
    report.seconds = progress_.seconds + secondsSince(began);
    progress_ = {.epochs = std::move(progress_.epochs)};
    progress_.epochs.push_back(report);
}

TrainerState Learner::state() const {
    return {copyOnCpu(model_.weights), copyOnCpu(updater_.moments()), progress_};
}

} // namespace oodscope
