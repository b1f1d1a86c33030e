#pragma once

#include <filesystem>
#include <vector>

namespace oodscope {

/// The newest first. Safe on any thread.
std::vector<std::filesystem::path> recentWorkspaces();
void noteRecentWorkspace(const std::filesystem::path& file);

/// Where marks go until their workspace is given a name.
std::filesystem::path unnamedWorkspaceFolder();

} // namespace oodscope
