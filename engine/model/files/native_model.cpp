#include "model/files/native_model.h"

#include "core/text.h"
#include "formats/hash.h"
#include "model/detector/detr_reader.h"
#include "model/detector/native_detector.h"
#include "model/files/stored_weights.h"
#include "model/native_executor.h"
#include "model/recognise.h"

#include <algorithm>

namespace oodscope {
namespace {

namespace fs = std::filesystem;

/// The same weights compute something else under another configuration, and must not share cached outputs.
std::string hashWith(const std::string& fileHash, const StatedNetwork& stated) {
    // Every field by name, so that a new one cannot be forgotten here.
    const auto& [kind, obstacle, hasClassifier, activation, epsilon, heads, averages, pads, stridesFirst,
                 stridesEarly] = stated;
    std::string text = fileHash + "\n" + kind + "\n" + activation;
    for (const std::optional<double>& value : std::initializer_list<std::optional<double>>{
             epsilon, heads, averages, pads, stridesFirst, stridesEarly}) {
        text += "\n" + (value ? exactText(*value) : std::string());
    }
    return hexOf(digestOf(std::as_bytes(std::span(text))));
}

} // namespace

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
    if (!config.network.isBare() && !configFromMetadata(contents.weights.metadata)) {
        info.hash = hashWith(info.hash, config.network);
    }
    const Weights weights = weightsFrom(contents.weights);
    if (const std::optional<Detr> detr = recogniseDetr(weights, config.network)) {
        requireFinite(detr->model.weights);
        if (config.network.isBare()) {
            info.notes.emplace_back("The weights are run as the standard DETR's, with 8 attention heads and "
                                    "no dilation. Its config.json beside them would say.");
        }
        if (configFromMetadata(contents.weights.metadata)) {
            info.notes.emplace_back(
                "It was fine-tuned here. On the images that it was trained on, its figures will mislead.");
        }
        return openDetr(*detr, stated, device, info);
    }
    const RecognisedModel recognised = recognise(weights, config.network);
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
    info.head = hasClassifier ? titleOf(network.head.kind) : "none";
    info.parameters = countParameters(network);
    info.layout = network.layout();
    info.isEvidential = network.head.kind == HeadKind::Evidential;
    if (hasClassifier) {
        info.decomposition = info.layout.decomposed ? Decomposition::Trained : Decomposition::Derived;
    }
    info.notes = recognised.notes;
    return makeRunnable(recognised.model, info.preprocessing, device);
}

} // namespace oodscope
