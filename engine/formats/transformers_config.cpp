#include "formats/class_json.h"
#include "formats/hub_settings.h"

namespace oodscope::hub {
namespace {

StatedNetwork networkIn(const Json& config, const std::string& architecture) {
    StatedNetwork network{.kind = valueOf<std::string>(config, "model_type", ""),
                          .hasClassifier = architecture.find("ForImageClassification") != std::string::npos,
                          .stridesFirstStage = valueOf(config, "downsample_in_first_stage", false),
                          .stridesBeforeBottleneck = valueOf(config, "downsample_in_bottleneck", false)};
    network.activation = valueOf<std::string>(config, "hidden_act", "");
    // Staged transformers, which are not run from their weights, have a list here.
    if (const Json* heads = setting(config, "num_attention_heads"); heads && !heads->is_array()) {
        network.attentionHeads = countIn(config, "num_attention_heads");
    }
    if (setting(config, "layer_norm_eps")) {
        network.epsilon = valueOf(config, "layer_norm_eps", 0.0);
        if (*network.epsilon < 0 || *network.epsilon > 1) {
            throw malformedSetting("layer_norm_eps");
        }
    }
    network.padsAsTensorFlow = valueOf(config, "tf_padding", true);

    constexpr double undilated = 32;
    if (valueOf(config, "output_stride", undilated) != undilated) {
        network.obstacle = "an output_stride other than 32";
    }
    if (const Json* size = setting(config, "image_size"); size && !isSquare(*size)) {
        network.obstacle = "an image_size that is not square";
    }
    if (setting(config, "auto_map")) {
        network.obstacle = "Python code of its own";
    }
    if (valueOf<std::string>(config, "problem_type", "") == "multi_label_classification") {
        network.obstacle = "several labels for an image";
    }
    return network;
}

void readDetr(const Json& config, StatedNetwork& network) {
    network.attentionHeads = countIn(config, "encoder_attention_heads");
    if (countIn(config, "decoder_attention_heads") != network.attentionHeads) {
        network.obstacle = "other attention heads in its decoder than in its encoder";
    }
    if (valueOf<std::string>(config, "activation_function", "relu") != "relu") {
        network.obstacle = "an activation_function other than relu";
    }
    if (valueOf(config, "dilation", false)) {
        network.obstacle = "a dilated backbone";
    }
    if (valueOf(config, "auxiliary_loss", false)) {
        network.obstacle =
            "auxiliary_loss, under which transformers puts a norm between the decoder's layers";
    }
}

ClassList classesIn(const Json& config) {
    const Json* names = setting(config, "id2label");
    if (!names || names->empty()) {
        return {};
    }
    ClassList classes = classesFromJson(*names);
    // What transformers writes when it was given no names.
    if (classes.front().shown == "LABEL_0") {
        return {};
    }
    // In ImageNet's names a comma parts synonyms. In other people's it may not.
    constexpr std::size_t imageNetClasses = 1000;
    if (classes.size() >= imageNetClasses) {
        for (ClassName& name : classes) {
            const std::string whole = name.shown;
            name = classFromSynonyms(whole);
            if (name.shown != whole) {
                name.aliases.push_back(whole);
            }
        }
    }
    return classes;
}

} // namespace

std::optional<ModelConfig> transformersConfig(const Json& config) {
    // Training scripts have a model_type too.
    if (!setting(config, "model_type") ||
        !(setting(config, "architectures") || setting(config, "transformers_version"))) {
        return std::nullopt;
    }
    const auto architectures = valueOf(config, "architectures", std::vector<std::string>());
    ModelConfig result{.network = networkIn(config, architectures.empty() ? "" : architectures.front())};
    result.architecture = architectures.empty() ? result.network.kind : architectures.front();
    result.classes = classesIn(config);
    if (const std::string& kind = result.network.kind; kind == "detr") {
        readDetr(config, result.network);
        result.preprocessing.boxClasses = BoxClasses::Softmax;
    } else if (kind == "deformable_detr" || kind == "conditional_detr") {
        result.preprocessing.boxClasses = BoxClasses::Sigmoid;
    }
    return result;
}

} // namespace oodscope::hub
