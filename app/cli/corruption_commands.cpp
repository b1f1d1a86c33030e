#include "app/cli/flags.h"

namespace oodscope {

void addCorruptionCommands(CLI::App& /*app*/, Command& /*chosen*/) {}

} // namespace oodscope
