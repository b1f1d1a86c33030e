#pragma once

#include "app/cli/flags.h"

namespace oodscope {

/// Its scripts are made from whatever `app` holds when it is called.
void addCompletionCommand(CLI::App& app, Command& chosen);

} // namespace oodscope
