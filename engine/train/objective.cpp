#include "train/objective.h"

#include "model/eager.h"
#include "train/losses.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/tensor.h>

namespace oodscope {
namespace {

at::Tensor accuracyOf(const at::Tensor& logits, const at::Tensor& labels) {
    return logits.slice(0, 0, labels.size(0)).argmax(1).eq(labels).to(at::kFloat).mean();
}

/// Both halves pass the later layers together, so that BatchNorm's statistics cannot give away which is
/// mixed.
BatchLoss lossWithPlaceholders(const NativeModel& model, const at::Tensor& input, const at::Tensor& labels,
                               const TrainingBatch& batch, const Recipe& recipe) {
    const Slot middle = mixingSlot(model.network);
    const std::int64_t plain = labels.size(0) - std::ssize(batch.partners);
    at::Tensor values = forwardLayers(model, input, 0, middle, Mode::Training);
    if (!batch.partners.empty()) {
        const at::Tensor pixels = values.permute({0, 2, 3, 1});
        const at::Tensor shares = at::tensor(batch.shares).to(input.device()).view({-1, 1, 1, 1});
        const at::Tensor partners = pixels.index_select(0, at::tensor(batch.partners).to(input.device()));
        values = at::cat({pixels.slice(0, 0, plain), partners.lerp(pixels.slice(0, plain), shares)})
                     .permute({0, 3, 1, 2});
    }
    values = forwardLayers(model, values, middle, model.network.layers.size(), Mode::Training);
    const BatchOutputs outputs = forwardHead(model, values.flatten(1), Mode::Training);
    const at::Tensor known = labels.slice(0, 0, plain);
    return {proserLoss(at::cat({outputs.logits, outputs.unknown}, 1), known, recipe),
            accuracyOf(outputs.logits, known)};
}

} // namespace

BatchLoss lossOf(const NativeModel& model, const at::Tensor& input, const TrainingBatch& batch,
                 const Recipe& recipe, double epochsDone) {
    const at::Tensor labels = at::tensor(batch.images.labels).to(input.device());
    if (recipe.head == HeadKind::Proser && epochsDone >= recipe.plainShare * recipe.epochs) {
        return lossWithPlaceholders(model, input, labels, batch, recipe);
    }
    const at::Tensor logits = forward(model, input, Mode::Training).logits;
    return {recipe.head == HeadKind::Evidential ? evidentialLoss(logits, labels, recipe, epochsDone)
                                                : at::cross_entropy_loss(logits, labels),
            accuracyOf(logits, labels)};
}

Slot mixingSlot(const Network& network) {
    const std::vector<std::size_t> lastReaders = network.lastReaders();
    const auto distance = [&](Slot slot) {
        return std::abs(3 * static_cast<std::int64_t>(slot) - 2 * std::ssize(network.layers));
    };
    Slot best = network.layers.size();
    std::size_t reach = 0; // The last layer that reads a slot before this one.
    for (Slot slot = 1; slot < network.layers.size(); ++slot) {
        reach = std::max(reach, lastReaders[slot - 1]);
        if (reach < slot && distance(slot) < distance(best)) {
            best = slot;
        }
    }
    return best;
}

at::Tensor inputOf(std::span<const std::uint8_t> pixels, PixelSize size, const Normaliser& normalise,
                   c10::Device device) {
    // It is only read.
    const at::Tensor bytes =
        at::from_blob(const_cast<std::uint8_t*>(pixels.data()), {std::ssize(pixels)}, at::kByte);
    const at::Tensor input =
        normalise(bytes.view({-1, size.height, size.width, Picture::channels}).to(device));
    return device.is_cpu() ? input : input.contiguous();
}

} // namespace oodscope
