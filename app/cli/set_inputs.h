#pragma once

#include "app/cli/commands.h"

// From the paths on the command line to a session's sets and labels. All of it throws InputError.
namespace oodscope {

/// A set for each folder, and one for all the files.
void addPaths(Session& session, const std::vector<std::filesystem::path>& paths, Role role);

/// For a paused session that has its model.
void addSetsAndLabels(Session& session, const ScoreCommand& command);

} // namespace oodscope
