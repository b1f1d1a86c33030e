// The defaults and meanings are those of timm/data/config.py and timm/data/transforms_factory.py.
#include "formats/model_config.h"

#include "formats/class_json.h"
#include "formats/file_fault.h"
#include "formats/input_file.h"

#include <algorithm>

namespace oodscope {
namespace {

/// Null when the setting is absent or null, which timm treats alike.
const Json* setting(const Json& settings, const char* key) {
    const auto found = settings.find(key);
    return found == settings.end() || found->is_null() ? nullptr : &*found;
}

FileFault cannotHonour(const std::string& what) {
    return FileFault(
        "asks for " + what +
        ", which oodscope cannot reproduce. Export the model as TorchScript into a folder of its "
        "own, and state its preprocessing yourself.");
}

FileFault malformedSetting(std::string_view key) {
    return damaged("its " + inQuotes(key) + " is not what timm writes there");
}

template <typename Value>
Value valueOf(const Json& settings, const char* key, const Value& fallback) {
    try {
        const Json* stated = setting(settings, key);
        return stated ? stated->get<Value>() : fallback;
    } catch (const Json::exception&) {
        throw malformedSetting(key);
    }
}

PixelSize inputSize(const Json& settings) {
    const auto sizes = valueOf<std::vector<double>>(settings, "input_size", {3, 224, 224});
    const auto isSide = [](double side) {
        return side >= 1 && side <= Preprocessing::largestSide && side == static_cast<int>(side);
    };
    if (sizes.size() != 3 || !std::ranges::all_of(sizes, isSide)) {
        throw malformedSetting("input_size");
    }
    if (sizes[0] != 1 && sizes[0] != Picture::channels) {
        throw FileFault("describes a model with " + std::to_string(static_cast<int>(sizes[0])) +
                        " input channels. Choose a model for colour or grey images.");
    }
    return {.width = static_cast<int>(sizes[2]), .height = static_cast<int>(sizes[1])};
}

ChannelValues channelValues(const Json& settings, const char* key, const ChannelValues& fallback) {
    const auto values = valueOf(settings, key, std::vector(fallback.begin(), fallback.end()));
    if (values.size() == 1) {
        return {values[0], values[0], values[0]};
    }
    if (values.size() != Picture::channels) {
        throw malformedSetting(key);
    }
    return {values[0], values[1], values[2]};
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
    // Below 1, "squash" also cuts the centre out. "border" pads with the mean colour, where we pad with
    // black.
    if (mode == "squash" && crop == 1) {
        return Resize::Stretch;
    }
    throw cannotHonour("the crop_mode " + inQuotes(mode) +
                       (mode == "squash" ? " with a crop_pct below 1" : ""));
}

PreprocessingChoices preprocessingIn(const Json& settings) {
    const Preprocessing imageNet;
    const double crop = valueOf(settings, "crop_pct", imageNet.crop);
    const PreprocessingChoices choices{.size = inputSize(settings),
                                       .resize = resizeIn(settings, crop),
                                       .crop = crop,
                                       .interpolation = interpolationIn(settings),
                                       .mean = channelValues(settings, "mean", imageNet.mean),
                                       .std = channelValues(settings, "std", imageNet.std),
                                       .bgr = false};
    try {
        choices.appliedTo({});
    } catch (const InputError& error) {
        throw FileFault(std::string("has a setting that is out of range. ") + error.what());
    }
    return choices;
}

/// These change what a network computes, and may leave no trace in its tensors' names and shapes.
void requireStandardNetwork(const Json& config, const Json& settings) {
    if (valueOf(settings, "label_offset", 0.0) != 0) {
        throw cannotHonour("a label_offset");
    }
    const auto requireUsualPool = [](const Json& holder) {
        const auto pool = valueOf<std::string>(holder, "global_pool", "avg");
        if (pool.find("max") != std::string::npos) {
            throw cannotHonour("the global_pool " + inQuotes(pool));
        }
    };
    requireUsualPool(config);
    if (const Json* arguments = setting(config, "model_args")) {
        requireUsualPool(*arguments);
        for (const auto& argument : arguments->items()) {
            const std::string& key = argument.key();
            const bool harmless = key.starts_with("drop_") || key == "zero_init_last" || key == "in_chans" ||
                                  key == "num_classes" || key == "global_pool";
            if (!harmless) {
                throw cannotHonour("the model argument " + inQuotes(key));
            }
        }
    }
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

std::optional<ModelConfig> parseConfig(const std::string& text) {
    const Json config = Json::parse(text, nullptr, false);
    if (config.is_discarded() && text.find("\"architecture\"") != std::string::npos) {
        throw damaged("it is not valid JSON");
    }
    // Early versions of timm wrote the settings at the top level.
    const Json* nested = setting(config, "pretrained_cfg");
    if (!setting(config, "architecture") || (!nested && !setting(config, "crop_pct"))) {
        return std::nullopt;
    }
    const Json& settings = nested ? *nested : config;
    if (!settings.is_object()) {
        throw malformedSetting("pretrained_cfg");
    }
    requireStandardNetwork(config, settings);
    return ModelConfig{valueOf<std::string>(config, "architecture", ""), preprocessingIn(settings),
                       classesIn(config, settings)};
}

} // namespace

std::optional<ModelConfig> readTimmConfig(const std::filesystem::path& file) {
    if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored)) {
        return std::nullopt;
    }
    return namingFile(file, [&] { return parseConfig(InputFile(file).head(longestJson)); });
}

} // namespace oodscope
