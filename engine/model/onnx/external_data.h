#pragma once

#include "core/digest.h"

#include <filesystem>
#include <stop_token>
#include <vector>

namespace onnx {
class GraphProto;
}

// Weights that an ONNX model keeps in other files. We read them, so that the Runtime opens no file at all.
// Throws FileFault.
namespace oodscope {

/// Each once, relative to the model's folder.
std::vector<std::filesystem::path> externalFilesOf(onnx::GraphProto& graph);

/// Moves the data into the tensors. Gives the digest of each one's.
std::vector<Digest> readExternalData(onnx::GraphProto& graph, const std::filesystem::path& model,
                                     const std::stop_token& stop);

} // namespace oodscope
