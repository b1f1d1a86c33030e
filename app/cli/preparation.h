#pragma once

#include "app/cli/commands.h"

// What comes before the long run. All of it throws InputError for a wrong call.
namespace oodscope {

/// No two outputs may be one file, and none may replace an input.
void checkFiles(const OutputFiles& outputs, std::initializer_list<std::filesystem::path> inputs);

/// The same for the images, and for what a workspace has brought.
void checkFilesAgainst(const Snapshot& snapshot, const OutputFiles& outputs);

/// For a paused session that has been given its model and folders.
void deriveSets(Session& session, const Derivations& derivations);

/// Refuses what these sets cannot give, however their images turn out.
void checkSetsSuffice(const Snapshot& snapshot, const ResultOptions& options);

} // namespace oodscope
