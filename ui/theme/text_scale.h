#pragma once

class QWidget;

namespace oodscope {

/// Makes all text this many times its usual size. The widths that were set from the old font, in `window`,
/// grow or shrink with it.
void scaleText(QWidget& window, double scale);

} // namespace oodscope
