#pragma once

#include "formats/file_fault.h"
#include "formats/json.h"
#include "formats/model_config.h"

// What the readers of timm's and transformers' configurations share. All throw FileFault.
namespace oodscope::hub {

/// None when it is not timm's.
std::optional<ModelConfig> timmConfig(const Json& config);

/// From config.json, without the preprocessing. None when it is not transformers'.
std::optional<ModelConfig> transformersConfig(const Json& config);

/// From preprocessor_config.json, which need not name its processor.
PreprocessingChoices transformersPreprocessing(const Json& processor, const std::string& modelType);

/// Null when the setting is absent or null, which both libraries treat alike.
const Json* setting(const Json& settings, const char* key);

FileFault cannotHonour(const std::string& what);
FileFault malformedSetting(std::string_view key);

template <typename Value>
Value valueOf(const Json& settings, const char* key, const Value& fallback) {
    try {
        const Json* stated = setting(settings, key);
        return stated ? stated->get<Value>() : fallback;
    } catch (const Json::exception&) {
        throw malformedSetting(key);
    }
}

bool isSide(double side);
/// Whether it is one side, or two that are equal.
bool isSquare(const Json& size);
/// A whole number from 1 to the largest side.
std::optional<int> countIn(const Json& settings, const char* key);
ChannelValues channelValues(const Json& settings, const char* key, const ChannelValues& fallback);
PreprocessingChoices inRange(const PreprocessingChoices& choices);

} // namespace oodscope::hub
