#pragma once

#include "core/class_list.h"
#include "core/preprocessing.h"
#include "core/stated_network.h"

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace oodscope {

/// What a model says about itself beside its weights.
struct ModelConfig {
    std::string architecture; ///< Its maker's name for it; may be empty.
    PreprocessingChoices preprocessing;
    ClassList classes;
    StatedNetwork network;
    std::string training; ///< A JSON record of how oodscope trained it. It is written, and never read.
};

/// Reads a Hugging Face folder's config.json, as timm or transformers writes it, and transformers'
/// preprocessor_config.json. Takes any architecture. None when config.json is missing or some other
/// program's.
std::optional<ModelConfig> readHubConfig(const std::filesystem::path& folder);

/// The versioned record that a model trained here keeps in its safetensors metadata.
/// None when there is none; InputError when it is damaged or from a later version.
std::optional<ModelConfig> configFromMetadata(const std::map<std::string, std::string>& metadata);
std::map<std::string, std::string> metadataOf(const ModelConfig& config);

} // namespace oodscope
