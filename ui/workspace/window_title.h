#pragma once

class QWidget;

namespace oodscope {

class SharedState;

/// Has the title name the workspace and the model from now on.
void keepTitle(QWidget& window, SharedState& state);

} // namespace oodscope
