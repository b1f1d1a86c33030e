#pragma once

#include "core/digest.h"
#include "formats/tensor_file.h"

#include <filesystem>

namespace oodscope {

enum class ModelFormat : std::uint8_t { Safetensors, TorchZip, TorchLegacy, TorchScript };

struct ModelFile {
    ModelFormat format = ModelFormat::Safetensors;
    Digest digest; ///< Of the whole file.
    /// The model's own tensors under their stored names, without optimiser state and the like. Empty for
    /// TorchScript.
    TensorFile weights;
    /// The whole file, for TorchScript only.
    std::shared_ptr<const std::vector<std::byte>> script;
};

/// Knows a file by its content and executes nothing in it. For anything that is not one of these formats,
/// throws an InputError that says what the file is and what to do.
ModelFile readModelFile(const std::filesystem::path& file);

} // namespace oodscope
