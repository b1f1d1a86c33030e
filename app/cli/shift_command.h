#pragma once

#include "app/cli/flags.h"

namespace oodscope {

void addShiftCommand(CLI::App& app, Command& chosen);

} // namespace oodscope
