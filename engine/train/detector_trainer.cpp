#include "train/detector_trainer.h"

#include "core/content_id.h"
#include "model/normaliser.h"

#include <c10/core/GradMode.h>

#include <numeric>

namespace oodscope {
namespace {

auto tensorsTrainedBy(const Detr& detr, const Recipe& recipe) {
    return [&detr, isFrozen = recipe.frozenEncoder > 0](const std::string& name, TensorUse /*use*/) {
        const bool isOfBatchNorm =
            detr.model.network.tensors.contains(name.substr(0, name.rfind('.')) + ".running_mean");
        return isFrozen ? Detr::isAfterEncoder(name) : !isOfBatchNorm;
    };
}

} // namespace

std::int64_t objectsIn(std::span<const DetectorExample> examples) {
    return std::transform_reduce(
        examples.begin(), examples.end(), std::int64_t{0}, std::plus(),
        [](const DetectorExample& example) { return example.targets.classes.numel(); });
}

DetectorTrainer::DetectorTrainer(const Detr& detr, const TrainerState& state,
                                 std::span<const DetectorExample> examples,
                                 const Preprocessing& preprocessing, const Recipe& recipe, c10::Device device)
    : Learner(detr.model.network, state, recipe, device, tensorsTrainedBy(detr, recipe)), detr_(detr),
      examples_(examples), objects_(objectsIn(examples)), preprocessing_(preprocessing) {
    detr_.model = model();
}

std::size_t DetectorTrainer::batchSize() const {
    // A backbone's activations take gigabytes for each image.
    const double usual = recipe().frozenEncoder > 0 ? 4 : 2;
    return static_cast<std::size_t>(recipe().batchSize > 0 ? recipe().batchSize : usual);
}

std::int64_t DetectorTrainer::stepsPerEpoch() const {
    return static_cast<std::int64_t>((examples_.size() + batchSize() - 1) / batchSize());
}

void DetectorTrainer::run(const DetectorExample& example, bool isMirrored, std::vector<QueryOutputs>& outputs,
                          std::vector<BoxTargets>& targets) const {
    BoxTargets own{example.targets.classes.to(device()), example.targets.boxes.to(device()).clone()};
    DetrMemory memory = example.memory;
    if (memory.tokens.defined()) {
        memory.tokens = memory.tokens.to(device());
    } else {
        at::Tensor pixels = example.pixels().to(device());
        if (isMirrored) {
            pixels = pixels.flip(2);
            own.boxes.select(1, 0).neg_().add_(1);
        }
        memory = encode(detr_,
                        runBackbone(detr_, Normaliser(preprocessing_, Picture::channels, device())(pixels)));
    }
    outputs.push_back(decode(detr_, memory));
    targets.push_back(std::move(own));
}

void DetectorTrainer::step() {
    const auto began = Clock::now();
    // From the seed and the epoch alone, so that a resumed training has the same batches.
    const std::uint64_t epochSeed = partOf(ContentId{recipe().seed}, UINT64_MAX, progress().epochs.size());
    const auto chanceOf = [epochSeed](std::size_t example) {
        return partOf(ContentId{example}, UINT64_MAX, epochSeed);
    };
    std::vector<std::size_t> order(examples_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, chanceOf);

    const auto rest = std::span(order).subspan(static_cast<std::size_t>(progress().steps) * batchSize());
    std::vector<QueryOutputs> outputs;
    std::vector<BoxTargets> targets;
    for (const std::size_t example : rest.first(std::min(rest.size(), batchSize()))) {
        run(examples_[example], recipe().mirrors && chanceOf(example) % 2 == 1, outputs, targets);
    }
    const BoxLoss loss = boxLossOf(outputs, targets, recipe());
    // Batches differ in their objects. With this divisor, the mean of the steps is the share of all objects.
    const double objectsPerStep = static_cast<double>(objects_) / stepsPerEpoch();
    descend(loss.total, loss.rightObjects / objectsPerStep, began);
}

void DetectorTrainer::finishEpoch(std::span<const DetectorExample> validation, const std::stop_token& stop) {
    const auto began = Clock::now();
    const c10::AutoGradMode recording(false);
    std::vector<QueryOutputs> outputs;
    std::vector<BoxTargets> targets;
    for (const DetectorExample& example : validation) {
        throwIfStopped(stop);
        run(example, false, outputs, targets);
    }
    std::optional<LossAndAccuracy> figures;
    if (const std::int64_t objects = objectsIn(validation); objects > 0) {
        // DETR's own loss, since inference is neither modulated nor mixed.
        const BoxLoss loss = boxLossOf(outputs, targets, {.modulation = 0, .logitMixing = 0});
        figures = {loss.total.item<double>(), loss.rightObjects / objects};
    }
    closeEpoch(figures, began);
}

} // namespace oodscope
