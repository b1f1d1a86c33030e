#pragma once

class QMainWindow;
class QMenu;

namespace oodscope {

class SharedState;

/// Opening and saving a workspace, and the recent ones.
void addWorkspaceCommands(QMenu& menu, QMainWindow& window, SharedState& state);

/// Marks, and their undoing.
void addReviewCommands(QMenu& menu, QMainWindow& window, SharedState& state);

} // namespace oodscope
