#pragma once

#include "core/model_info.h"
#include "formats/model_config.h"
#include "formats/model_file.h"
#include "model/runnable.h"

#include <c10/core/Device.h>

#include <array>

// Opens the models that oodscope runs from their weights alone.
namespace oodscope {

/// What Hugging Face calls the files in a model's folder.
inline constexpr std::array hubWeightNames{"model.safetensors", "pytorch_model.bin"};
inline constexpr const char* hubConfigName = "config.json";

bool hasHubName(const std::filesystem::path& file);

/// What the file, or the configuration beside it, says about the model. Empty when neither says anything.
ModelConfig configOf(const std::filesystem::path& file, const ModelFile& contents);

/// Fills in what `info` says about the network. Throws an InputError whose message follows a file's name.
Runnable openNativeModel(const ModelFile& contents, const ModelConfig& config,
                         const PreprocessingChoices& stated, c10::Device device, ModelInfo& info);

} // namespace oodscope
