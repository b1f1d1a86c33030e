#include "ui/training/training_commands.h"

namespace oodscope {

void addTrainingCommands(QMenu& /*menu*/, QMainWindow& /*window*/, SharedState& /*state*/) {}

} // namespace oodscope
