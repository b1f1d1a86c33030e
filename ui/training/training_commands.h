#pragma once

class QMainWindow;
class QMenu;

namespace oodscope {

class SharedState;

void addTrainingCommands(QMenu& menu, QMainWindow& window, SharedState& state);

} // namespace oodscope
