#pragma once

#include <filesystem>
#include <optional>
#include <vector>

// A model's folder, as Hugging Face lays one out.
namespace oodscope {

/// Where the weights may be, the preferred first.
std::vector<std::filesystem::path> weightNamesInFolder();

/// None unless it has a configuration and weights.
std::optional<std::filesystem::path> weightsInFolder(const std::filesystem::path& folder);

/// The folder whose configuration describes this ONNX file. Any other that lies beside one may be another
/// model.
std::optional<std::filesystem::path> folderOfOnnx(const std::filesystem::path& file);

} // namespace oodscope
