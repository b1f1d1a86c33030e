// The defaults and meanings are those of timm/data/config.py and timm/data/transforms_factory.py.
#include "formats/hub_settings.h"

#include "formats/class_json.h"

#include <algorithm>

namespace oodscope::hub {
namespace {

PixelSize inputSize(const Json& settings) {
    const auto sizes = valueOf<std::vector<double>>(settings, "input_size", {3, 224, 224});
    if (sizes.size() != 3 || !std::ranges::all_of(sizes, isSide)) {
        throw malformedSetting("input_size");
    }
    if (sizes[0] != 1 && sizes[0] != Picture::channels) {
        throw FileFault("describes a model with " + std::to_string(static_cast<int>(sizes[0])) +
                        " input channels. Choose a model for colour or grey images.");
    }
    return {.width = static_cast<int>(sizes[2]), .height = static_cast<int>(sizes[1])};
}

Interpolation interpolationIn(const Json& settings) {
    const auto name = valueOf<std::string>(settings, "interpolation", "bicubic");
    const auto* found = std::ranges::find(interpolationNames, name);
    if (found == interpolationNames.end()) {
        throw cannotHonour("the interpolation " + inQuotes(name));
    }
    return static_cast<Interpolation>(found - interpolationNames.begin());
}

Resize resizeIn(const Json& settings, double crop) {
    const auto mode = valueOf<std::string>(settings, "crop_mode", "center");
    if (mode == "center") {
        return Resize::Crop;
    }
    if (mode == "squash") {
        return crop == 1 ? Resize::Stretch : Resize::Squash;
    }
    // "border" pads with the mean colour, where we pad with black.
    throw cannotHonour("the crop_mode " + inQuotes(mode));
}

PreprocessingChoices preprocessingIn(const Json& settings) {
    const Preprocessing imageNet;
    const double crop = valueOf(settings, "crop_pct", imageNet.crop);
    return inRange({.size = inputSize(settings),
                    .resize = resizeIn(settings, crop),
                    .crop = crop,
                    .interpolation = interpolationIn(settings),
                    .mean = channelValues(settings, "mean", imageNet.mean),
                    .std = channelValues(settings, "std", imageNet.std),
                    .bgr = false});
}

/// Any other argument may change what a network computes, and leave no trace in its tensors' names and
/// shapes.
bool isFollowed(const std::string& argument) {
    constexpr std::array followed{"zero_init_last", "in_chans",  "num_classes", "global_pool",
                                  "num_heads",      "embed_dim", "depth",       "patch_size",
                                  "mlp_ratio",      "img_size",  "init_values", "dynamic_img_size"};
    return argument.starts_with("drop_") || argument.ends_with("_drop_rate") ||
           std::ranges::find(followed, argument) != followed.end();
}

StatedNetwork networkIn(const Json& config) {
    StatedNetwork network{.kind = valueOf<std::string>(config, "architecture", ""),
                          .hasClassifier = valueOf(config, "num_classes", 0.0) > 0};
    auto pool = valueOf<std::string>(config, "global_pool", "");
    if (const Json* arguments = setting(config, "model_args")) {
        pool = valueOf(*arguments, "global_pool", pool);
        network.attentionHeads = countIn(*arguments, "num_heads");
        for (const auto& argument : arguments->items()) {
            // Without num_heads, the heads would be those of the published size with that width.
            if (!isFollowed(argument.key()) || (argument.key() == "embed_dim" && !network.attentionHeads) ||
                (argument.key() == "img_size" && !isSquare(argument.value()))) {
                network.obstacle = "the model argument " + inQuotes(argument.key());
            }
        }
    }
    if (pool == "avg" || pool == "token") {
        network.averagesPatches = pool == "avg";
    } else if (!pool.empty() && pool != "fast" && pool != "fastavg") {
        network.obstacle = "the global_pool " + inQuotes(pool);
    }
    return network;
}

ClassList classesIn(const Json& config, const Json& settings) {
    const auto stated = [&](const char* key) {
        const Json* atTop = setting(config, key);
        return atTop ? atTop : setting(settings, key);
    };
    const Json* names = stated("label_names") ? stated("label_names") : stated("labels");
    if (!names || names->empty()) {
        return {};
    }
    ClassList classes = classesFromJson(*names);
    if (const Json* descriptions = stated("label_descriptions")) {
        for (ClassName& name : classes) {
            if (const auto text = valueOf<std::string>(*descriptions, name.shown.c_str(), "");
                !text.empty()) {
                ClassName described = classFromSynonyms(text);
                described.aliases.insert(described.aliases.begin(), name.shown);
                name = std::move(described);
            }
        }
    }
    return classes;
}

} // namespace

std::optional<ModelConfig> timmConfig(const Json& config) {
    // Early versions of timm wrote the settings at the top level.
    const Json* nested = setting(config, "pretrained_cfg");
    if (!setting(config, "architecture") || (!nested && !setting(config, "crop_pct"))) {
        return std::nullopt;
    }
    const Json& settings = nested ? *nested : config;
    if (!settings.is_object()) {
        throw malformedSetting("pretrained_cfg");
    }
    if (valueOf(settings, "label_offset", 0.0) != 0) {
        throw cannotHonour("a label_offset");
    }
    ModelConfig result{.network = networkIn(config)};
    result.architecture = result.network.kind;
    result.preprocessing = preprocessingIn(settings);
    result.classes = classesIn(config, settings);
    return result;
}

} // namespace oodscope::hub
