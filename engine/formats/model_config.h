#pragma once

#include "core/class_list.h"
#include "core/preprocessing.h"

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace oodscope {

/// What a model says about itself beside its weights.
struct ModelConfig {
    std::string architecture; ///< timm's name for it; may be empty.
    PreprocessingChoices preprocessing;
    ClassList classes;
};

/// Reads timm's config.json. None when the file is missing or is some other program's.
std::optional<ModelConfig> readTimmConfig(const std::filesystem::path& file);

/// The versioned record that a model trained here keeps in its safetensors metadata.
/// None when there is none; InputError when it is damaged or from a later version.
std::optional<ModelConfig> configFromMetadata(const std::map<std::string, std::string>& metadata);
std::map<std::string, std::string> metadataOf(const ModelConfig& config);

} // namespace oodscope
