#include "formats/model_config.h"

#include "core/error.h"
#include "formats/json.h"

#include <algorithm>

namespace oodscope {
namespace {

constexpr const char* recordKey = "oodscope";
constexpr int recordVersion = 1;

InputError damagedRecord() {
    return InputError(
        "The model's record of its preprocessing and classes is damaged. Copy or train it again.");
}

template <typename Value>
void put(Json& record, const char* key, const std::optional<Value>& value) {
    if (value) {
        record[key] = *value;
    }
}

template <typename Value>
std::optional<Value> take(const Json& record, const char* key) {
    return record.contains(key) ? std::optional(record.at(key).get<Value>()) : std::nullopt;
}

template <typename Enum>
void putName(Json& record, const char* key, std::optional<Enum> value,
             std::span<const std::string_view> names) {
    if (value) {
        record[key] = names[static_cast<std::size_t>(*value)];
    }
}

template <typename Enum>
std::optional<Enum> takeName(const Json& record, const char* key, std::span<const std::string_view> names) {
    const auto name = take<std::string>(record, key);
    if (!name) {
        return std::nullopt;
    }
    const auto found = std::ranges::find(names, *name);
    if (found == names.end()) {
        throw damagedRecord();
    }
    return static_cast<Enum>(found - names.begin());
}

int sideIn(const Json& side) {
    if (!side.is_number_unsigned() || side.get<std::uint64_t>() > Preprocessing::largestSide) {
        throw damagedRecord();
    }
    return side.get<int>();
}

Json recordOf(const PreprocessingChoices& choices) {
    Json record = Json::object();
    if (choices.size) {
        record["size"] = {{"height", choices.size->height}, {"width", choices.size->width}};
    }
    putName(record, "resize", choices.resize, resizeNames);
    put(record, "crop", choices.crop);
    putName(record, "interpolation", choices.interpolation, interpolationNames);
    put(record, "mean", choices.mean);
    put(record, "std", choices.std);
    put(record, "bgr", choices.bgr);
    return record;
}

PreprocessingChoices preprocessingIn(const Json& record) {
    if (!record.is_object()) {
        throw damagedRecord();
    }
    PreprocessingChoices choices{.resize = takeName<Resize>(record, "resize", resizeNames),
                                 .crop = take<double>(record, "crop"),
                                 .interpolation =
                                     takeName<Interpolation>(record, "interpolation", interpolationNames),
                                 .mean = take<ChannelValues>(record, "mean"),
                                 .std = take<ChannelValues>(record, "std"),
                                 .bgr = take<bool>(record, "bgr")};
    if (const auto size = record.find("size"); size != record.end()) {
        choices.size = {.width = sideIn(size->at("width")), .height = sideIn(size->at("height"))};
    }
    choices.appliedTo({}); // Checks the ranges.
    return choices;
}

} // namespace

std::optional<ModelConfig> configFromMetadata(const std::map<std::string, std::string>& metadata) {
    const auto found = metadata.find(recordKey);
    if (found == metadata.end()) {
        return std::nullopt;
    }
    try {
        const Json record = Json::parse(found->second);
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
        for (const Json& entry : record.at("classes")) {
            config.classes.push_back(
                {entry.at("name").get<std::string>(), entry.at("aliases").get<std::vector<std::string>>()});
        }
        return config;
    } catch (const Json::exception&) {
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
