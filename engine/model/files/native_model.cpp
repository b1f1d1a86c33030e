#include "model/files/native_model.h"

#include "model/files/stored_weights.h"
#include "model/heads.h"
#include "model/native_executor.h"
#include "model/recognise.h"

#include <algorithm>

namespace oodscope {

namespace fs = std::filesystem;

bool hasHubName(const fs::path& file) {
    return std::ranges::find(hubWeightNames, file.filename()) != hubWeightNames.end();
}

ModelConfig configOf(const fs::path& file, const ModelFile& contents) {
    if (auto own = configFromMetadata(contents.weights.metadata)) {
        return *own;
    }
    // Any other file that happens to lie beside a config.json may be a different model.
    if (hasHubName(file)) {
        return readHubConfig(file.parent_path()).value_or(ModelConfig{});
    }
    return {};
}

Runnable openNativeModel(const ModelFile& contents, const ModelConfig& config,
                         const PreprocessingChoices& stated, c10::Device device, ModelInfo& info) {
    const RecognisedModel recognised = recognise(weightsFrom(contents.weights), config.network);
    requireFinite(recognised.model.weights);
    const Network& network = recognised.model.network;
    Preprocessing usual = recognised.usual;
    // The usual crop is for the usual size: small images are not cropped, and photos are.
    if (const double crop = usualPreprocessing(stated.size.value_or(usual.size)).crop;
        crop != usualPreprocessing(usual.size).crop) {
        usual.crop = crop;
    }
    info.preprocessing = stated.appliedTo(usual);
    info.architecture = network.title;
    const bool hasClassifier = network.head.classes > 0;
    info.head = hasClassifier ? namesOf(network.head.kind).title : "none";
    info.parameters = countParameters(network);
    info.layout = network.layout();
    if (hasClassifier) {
        info.decomposition = info.layout.decomposed ? Decomposition::Trained : Decomposition::Derived;
    }
    info.notes = recognised.notes;
    return makeRunnable(recognised.model, info.preprocessing, device);
}

} // namespace oodscope
