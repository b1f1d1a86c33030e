#include "pipeline/training.h"

#include "core/error.h"
#include "images/scan.h"
#include "model/device.h"
#include "model/families/resnet.h"
#include "model/files/stored_weights.h"
#include "model/heads.h"
#include "model/threads.h"
#include "pipeline/work/training_data.h"
#include "train/trainer.h"

namespace oodscope {

void trainModel(const TrainingRequest& request, const TrainingObserver& observer,
                const std::stop_token& stop) {
    const c10::Device device = resolveDevice(request.device);
    const ImageList list = scanFolder(request.data, stop);
    if (list.folders.size() < 2) {
        throw InputError("The folder " + request.data.string() +
                         " needs a sub-folder of images for each class, and at least two.");
    }
    const HeadKind head = request.head == TrainedHead::Linear ? HeadKind::Linear : HeadKind::DeConfC;
    const ResNetSpec spec =
        namedResNet(request.architecture, standardHead(head, static_cast<std::int64_t>(list.folders.size())));
    const Network network = buildResNet(spec);

    const Preprocessing resizing =
        PreprocessingChoices{.size = request.size, .crop = 1}.appliedTo({.size = spec.usualInput()});
    const TrainingData data = loadTrainingData(list, resizing, stop);
    const Preprocessing preprocessing = normalisingFor(data.images, resizing);
    observer.onStart(
        {network.title, nameOf(device), data.images.labels.size(), list.folders.size(), data.leftOut});

    const ThreadLimit allCores(coreBudget());
    BatchSource batches(data.images, Recipe::batchSize, request.seed);
    const Weights weights = train({network, initialWeights(network, request.seed)}, batches, preprocessing,
                                  {.epochs = request.epochs}, device, observer.onEpoch, stop);

    ModelConfig config{.architecture = request.architecture,
                       .preprocessing = PreprocessingChoices::allOf(preprocessing)};
    for (const std::string& folder : list.folders) {
        config.classes.push_back({.shown = folder});
    }
    saveModel(request.out, weights, config);
}

} // namespace oodscope
