#pragma once

#include "core/digest.h"
#include "model/exported/graph.h"

#include <filesystem>
#include <span>
#include <stop_token>

// ONNX models, on ONNX Runtime's CPU provider.
namespace oodscope {

struct OnnxModel {
    std::unique_ptr<ExportedGraph> graph;
    std::vector<Digest> externalData; ///< Of each tensor that is kept in another file.
};

/// `bytes` are those of `file`. Throws an InputError or a FileFault whose message follows the file's name.
OnnxModel openOnnxModel(std::span<const std::byte> bytes, const std::filesystem::path& file,
                        const std::stop_token& stop);

/// The files that hold its weights, relative to its folder and inside it. Throws FileFault.
std::vector<std::filesystem::path> externalFilesOf(std::span<const std::byte> bytes);

} // namespace oodscope
