#pragma once

#include "app/cli/commands.h"

namespace oodscope {

/// For a paused session that has been given its model and folders.
void runShard(Session& session, Shard shard, const std::filesystem::path& file);

} // namespace oodscope
