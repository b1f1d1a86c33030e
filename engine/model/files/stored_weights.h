#pragma once

#include "formats/model_config.h"
#include "formats/tensor_file.h"
#include "model/weights.h"

namespace oodscope {

/// Copies of the tensors, as fp32.
Weights weightsFrom(const TensorFile& file);

void saveWeights(const std::filesystem::path& file, const Weights& weights,
                 std::map<std::string, std::string> metadata);

/// One safetensors file that holds its own preprocessing and classes.
void saveModel(const std::filesystem::path& file, const Weights& weights, const ModelConfig& config);

} // namespace oodscope
