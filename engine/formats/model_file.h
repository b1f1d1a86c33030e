#pragma once

#include "core/digest.h"
#include "formats/tensor_file.h"

#include <filesystem>

namespace oodscope {

class InputFile;

enum class ModelFormat : std::uint8_t { Safetensors, TorchZip, TorchLegacy, TorchScript, Onnx };

inline constexpr std::uint64_t largestModel = std::uint64_t{16} << 30;

struct ModelFile {
    ModelFormat format = ModelFormat::Safetensors;
    Digest digest; ///< Of the whole file.
    /// The model's own tensors under their stored names, without optimiser state and the like. Empty for
    /// TorchScript and ONNX.
    TensorFile weights;
    /// The whole file, for those two only.
    std::shared_ptr<const std::vector<std::byte>> graph;
};

/// Knows a file by its content and executes nothing in it. For anything that is not one of these formats,
/// throws an InputError that says what the file is and what to do.
ModelFile readModelFile(const std::filesystem::path& file);

/// These two throw FileFault.
void requireModelSize(std::uint64_t bytes);
void requireUnchanged(const InputFile& file);

} // namespace oodscope
