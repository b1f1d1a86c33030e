#pragma once

#include <filesystem>
#include <optional>
#include <string>

// ModelRequest takes hf:owner/name in place of a path.
namespace oodscope {

bool isHubModel(const std::filesystem::path& path);

/// That form, from itself, from owner/name or from the address of the model's page. None for anything else.
std::optional<std::filesystem::path> hubModelFrom(std::string text);

} // namespace oodscope
