#include "formats/model_config.h"

#include "core/error.h"
#include "formats/bounded_json.h"
#include "formats/file_fault.h"
#include "formats/preprocessing_json.h"

namespace oodscope {
namespace {

constexpr const char* recordKey = "oodscope";
constexpr int recordVersion = 1;

InputError damagedRecord() {
    return InputError(
        "The model's record of its preprocessing and classes is damaged. Copy or train it again.");
}

} // namespace

std::optional<ModelConfig> configFromMetadata(const std::map<std::string, std::string>& metadata) {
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
        if (version != recordVersion) {
            throw damagedRecord();
        }
        ModelConfig config{record.at("architecture").get<std::string>(),
                           preprocessingIn(record.at("preprocessing"))};
        config.network.kind = config.architecture;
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
    const Json record{{"version", recordVersion},
                      {"architecture", config.architecture},
                      {"preprocessing", recordOf(config.preprocessing)},
                      {"classes", classes}};
    return {{recordKey, compactText(record)}};
}

} // namespace oodscope
