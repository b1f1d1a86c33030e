#include "formats/model_config.h"

#include "core/error.h"
#include "formats/bounded_json.h"
#include "formats/file_fault.h"
#include "formats/optional_json.h"
#include "formats/preprocessing_json.h"
#include "formats/training_record.h"

namespace oodscope {
namespace {

constexpr const char* recordKey = "oodscope";
constexpr int recordVersion = 2;

InputError damagedRecord() {
    return InputError(
        "The model's record of its preprocessing and classes is damaged. Copy or train it again.");
}

/// Calls `visit` with the key and the field of everything that changes what the weights compute.
void forEachField(auto& network, const auto& visit) {
    auto& [kind, obstacle, hasClassifier, activation, epsilon, heads, averages, pads, stridesFirst,
           stridesEarly] = network;
    visit("kind", kind);
    visit("activation", activation);
    visit("epsilon", epsilon);
    visit("attention_heads", heads);
    visit("averages_patches", averages);
    visit("pads_as_tensorflow", pads);
    visit("strides_first_stage", stridesFirst);
    visit("strides_before_bottleneck", stridesEarly);
}

StatedNetwork networkIn(const Json& record) {
    StatedNetwork network;
    forEachField(network, [&](const char* key, auto& field) { readInto(record.at(key), field); });
    return network;
}

} // namespace

std::optional<ModelConfig> configFromMetadata(const std::map<std::string, std::string>& metadata) {
    if (metadata.contains(unfinishedTrainingKey)) {
        throw InputError("That file is a training that has not finished, not a model. Resume it in the "
                         "Training window, or with train --resume.");
    }
    const auto found = metadata.find(recordKey);
    if (found == metadata.end()) {
        return std::nullopt;
    }
    try {
        const Json record = parseBounded(found->second);
        const auto version = record.at("version").get<double>();
        if (version > recordVersion) {
            throw InputError(
                "The model was trained by a later version of oodscope. Update oodscope to open it.");
        }
        if (version != 1 && version != recordVersion) {
            throw damagedRecord();
        }
        ModelConfig config{record.at("architecture").get<std::string>(),
                           preprocessingIn(record.at("preprocessing"))};
        config.network =
            version == 1 ? StatedNetwork{.kind = config.architecture} : networkIn(record.at("network"));
        for (const Json& entry : record.at("classes")) {
            config.classes.push_back(
                {entry.at("name").get<std::string>(), entry.at("aliases").get<std::vector<std::string>>()});
        }
        return config;
    } catch (const Json::exception&) {
        throw damagedRecord();
    } catch (const FileFault&) {
        throw damagedRecord();
    }
}

std::map<std::string, std::string> metadataOf(const ModelConfig& config) {
    Json classes = Json::array();
    for (const ClassName& name : config.classes) {
        classes.push_back({{"name", name.shown}, {"aliases", name.aliases}});
    }
    Json network;
    forEachField(config.network, [&](const char* key, const auto& field) { network[key] = jsonOf(field); });
    const Json record{{"version", recordVersion},
                      {"network", network},
                      {"training", config.training.empty() ? Json() : Json::parse(config.training)},
                      {"architecture", config.architecture},
                      {"preprocessing", recordOf(config.preprocessing)},
                      {"classes", classes}};
    return {{recordKey, compactText(record)}};
}

} // namespace oodscope
