#pragma once

#include "app/cli/commands.h"

namespace oodscope {

/// `score`, for a session that has a COCO results file in place of a model. `second` may be null.
void reportResults(Session& session, Session* second, const ScoreCommand& command);

} // namespace oodscope
