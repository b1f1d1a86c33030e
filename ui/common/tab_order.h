#pragma once

class QWidget;

namespace oodscope {

/// Moves the focus to the window's next or previous control, in the order of its layouts. Qt's own order is
/// that in which the controls were made, which scatters those that come and go.
bool moveFocusAsLaidOut(QWidget& window, bool forwards);

} // namespace oodscope
