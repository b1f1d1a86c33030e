#pragma once

#include "app/cli/commands.h"
#include "core/marks.h"

namespace oodscope {

/// Opens the workspace that stands in the model's place, and leaves the session paused. What the call's flags
/// do not say is filled into `command` from there. The file is only read.
Marks restoreWorkspace(Session& session, ScoreCommand& command);

} // namespace oodscope
