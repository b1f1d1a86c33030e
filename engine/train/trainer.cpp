#include "train/trainer.h"

#include "core/error.h"
#include "model/eager.h"
#include "model/normaliser.h"

#include <torch/optim/sgd.h>

#include <chrono>
#include <cmath>
#include <numbers>

namespace oodscope {
namespace {

NativeModel trainableCopy(NativeModel model, c10::Device device) {
    const auto format = device.is_cpu() ? at::MemoryFormat::ChannelsLast : at::MemoryFormat::Contiguous;
    for (auto& [name, tensor] : model.weights) {
        const TensorUse use = model.network.tensors.at(name).use;
        tensor = tensor.to(device).clone(tensor.dim() == 4 ? format : at::MemoryFormat::Contiguous);
        tensor.requires_grad_(use != TensorUse::RunningMean && use != TensorUse::RunningVariance);
    }
    return model;
}

torch::optim::SGD optimiserFor(const NativeModel& model, const Recipe& recipe) {
    std::vector<at::Tensor> decayed;
    std::vector<at::Tensor> undecayed;
    for (const auto& [name, tensor] : model.weights) {
        if (tensor.requires_grad()) {
            (model.network.tensors.at(name).use == TensorUse::Dividend ? undecayed : decayed)
                .push_back(tensor);
        }
    }
    const auto withDecay = [&](double decay) {
        return torch::optim::SGDOptions(recipe.learningRate).momentum(recipe.momentum).weight_decay(decay);
    };
    return torch::optim::SGD({torch::optim::OptimizerParamGroup(decayed),
                              torch::optim::OptimizerParamGroup(
                                  undecayed, std::make_unique<torch::optim::SGDOptions>(withDecay(0)))},
                             withDecay(recipe.weightDecay));
}

} // namespace

Weights train(const NativeModel& start, BatchSource& batches, const Preprocessing& preprocessing,
              const Recipe& recipe, c10::Device device,
              const std::function<void(const EpochReport&)>& onEpoch, const std::stop_token& stop) {
    NativeModel model = trainableCopy(start, device);
    torch::optim::SGD optimiser = optimiserFor(model, recipe);
    const Normaliser normalise(preprocessing, model.network.inputChannels, device);
    const auto steps = static_cast<double>(batches.batchesPerEpoch());

    for (int epoch = 0; epoch < recipe.epochs; ++epoch) {
        const auto began = std::chrono::steady_clock::now();
        // Summed on the device, so that a GPU is not made to wait at every step.
        at::Tensor totals = at::zeros({2}, at::device(device).dtype(at::kDouble));
        for (std::size_t step = 0; step < batches.batchesPerEpoch(); ++step) {
            throwIfStopped(stop);
            const double share = (epoch + static_cast<double>(step) / steps) / recipe.epochs;
            for (auto& group : optimiser.param_groups()) {
                group.options().set_lr(recipe.learningRate * (1 + std::cos(std::numbers::pi * share)) / 2);
            }
            TrainingBatch batch = batches.next();
            const at::Tensor labels = at::tensor(batch.labels).to(device);
            const at::Tensor pixels = at::from_blob(
                batch.pixels.data(),
                {labels.numel(), batches.size().height, batches.size().width, Picture::channels}, at::kByte);
            const at::Tensor input = normalise(pixels.to(device));
            const at::Tensor logits =
                forward(model, device.is_cpu() ? input : input.contiguous(), Mode::Training).logits;
            const at::Tensor loss = at::cross_entropy_loss(logits, labels);
            optimiser.zero_grad();
            loss.backward();
            optimiser.step();
            totals += at::stack({loss.detach(), logits.argmax(1).eq(labels).to(at::kFloat).mean()});
        }
        const EpochReport report{
            .epoch = epoch + 1,
            .epochs = recipe.epochs,
            .loss = totals[0].item<double>() / steps,
            .accuracy = totals[1].item<double>() / steps,
            .seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count()};
        if (!std::isfinite(report.loss)) {
            throw std::runtime_error("Training diverged in epoch " + std::to_string(report.epoch) +
                                     ". Try another seed.");
        }
        onEpoch(report);
    }
    for (auto& [name, tensor] : model.weights) {
        tensor = tensor.detach().cpu().contiguous();
    }
    return model.weights;
}

} // namespace oodscope
