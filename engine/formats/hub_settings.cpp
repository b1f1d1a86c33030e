#include "formats/hub_settings.h"

#include "formats/bounded_json.h"
#include "formats/input_file.h"

namespace oodscope::hub {

const Json* setting(const Json& settings, const char* key) {
    const auto found = settings.find(key);
    return found == settings.end() || found->is_null() ? nullptr : &*found;
}

FileFault cannotHonour(const std::string& what) {
    return FileFault("asks for " + what +
                     ", which oodscope cannot reproduce. Copy the model's file into a folder of its "
                     "own, and state its preprocessing yourself.");
}

FileFault malformedSetting(std::string_view key) {
    return damaged("its " + inQuotes(key) + " is not what belongs there");
}

bool isSide(double side) {
    return side >= 1 && side <= Preprocessing::largestSide && side == static_cast<int>(side);
}

bool isSquare(const Json& size) {
    return size.is_number() ||
           (size.is_array() && size.size() == 2 && size[0].is_number() && size[0] == size[1]);
}

std::optional<int> countIn(const Json& settings, const char* key) {
    if (!setting(settings, key)) {
        return std::nullopt;
    }
    const double count = valueOf(settings, key, 0.0);
    if (!isSide(count)) {
        throw malformedSetting(key);
    }
    return static_cast<int>(count);
}

ChannelValues channelValues(const Json& settings, const char* key, const ChannelValues& fallback) {
    const Json* stated = setting(settings, key);
    const auto values = stated && stated->is_number()
                            ? std::vector{stated->get<double>()}
                            : valueOf(settings, key, std::vector(fallback.begin(), fallback.end()));
    if (values.size() == 1) {
        return {values[0], values[0], values[0]};
    }
    if (values.size() != Picture::channels) {
        throw malformedSetting(key);
    }
    return {values[0], values[1], values[2]};
}

PreprocessingChoices inRange(const PreprocessingChoices& choices) {
    try {
        choices.appliedTo({});
    } catch (const InputError& error) {
        throw FileFault(std::string("has a setting that is out of range. ") + error.what());
    }
    return choices;
}

} // namespace oodscope::hub

namespace oodscope {

std::optional<ModelConfig> readHubConfig(const std::filesystem::path& folder) {
    const std::filesystem::path file = folder / "config.json";
    const std::filesystem::path processorFile = folder / "preprocessor_config.json";
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(file, ignored)) {
        return std::nullopt;
    }
    bool fromTimm = false;
    std::optional<ModelConfig> config = namingFile(file, [&] {
        const std::string text = InputFile(file).head(longestJson);
        const Json json = parseOrDiscard(text);
        if (json.is_discarded() && (text.find("\"architecture") != std::string::npos ||
                                    text.find("\"model_type\"") != std::string::npos)) {
            throw damaged("it is not valid JSON");
        }
        std::optional<ModelConfig> timms = hub::timmConfig(json);
        fromTimm = timms.has_value();
        return fromTimm ? timms : hub::transformersConfig(json);
    });
    if (config && !fromTimm && std::filesystem::is_regular_file(processorFile, ignored)) {
        config->preprocessing = namingFile(processorFile, [&] {
            const Json json = parseOrDiscard(InputFile(processorFile).head(longestJson));
            if (!json.is_object()) {
                throw damaged("it is not valid JSON");
            }
            return hub::transformersPreprocessing(json, config->network.kind).over(config->preprocessing);
        });
    }
    return config;
}

} // namespace oodscope
