#include "model/files/native_model.h"

#include "core/error.h"
#include "model/files/stored_weights.h"
#include "model/heads.h"
#include "model/native_executor.h"
#include "model/recognise.h"

#include <regex>

namespace oodscope {
namespace {

namespace fs = std::filesystem;

/// Some of timm's variants, such as the anti-aliased ones, have a plain ResNet's tensors and compute
/// something else.
void requirePlainResNet(const std::string& architecture) {
    static const std::regex plain(R"((wide_|tv_)?res(net|next)\d+(_2|_\d+x\d+d)?)");
    if (!architecture.empty() && (architecture.size() > 64 || !std::regex_match(architecture, plain))) {
        throw InputError("is a " + architecture + ", which oodscope cannot run from its weights." +
                         std::string(exportAdvice));
    }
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
        return readTimmConfig(file.parent_path() / hubConfigName).value_or(ModelConfig{});
    }
    return {};
}

Runnable openNativeModel(const ModelFile& contents, const ModelConfig& config,
                         const PreprocessingChoices& stated, c10::Device device, ModelInfo& info) {
    requirePlainResNet(config.architecture);
    const RecognisedModel recognised = recognise(weightsFrom(contents.weights));
    requireFinite(recognised.model.weights);
    const Network& network = recognised.model.network;
    info.preprocessing = stated.appliedTo(usualPreprocessing(stated.size.value_or(recognised.usualInput)));
    info.architecture = network.title;
    info.head = namesOf(network.head.kind).title;
    info.parameters = countParameters(network);
    info.layout = network.layout();
    info.decomposition = info.layout.decomposed ? Decomposition::Trained : Decomposition::Derived;
    info.notes = recognised.notes;
    return makeRunnable(recognised.model, info.preprocessing, device);
}

} // namespace oodscope
