#pragma once

#include "ui/theme/theme.h"

#include <QString>

namespace oodscope {

/// Widgets opt in to a look through their "look" property; see ui/common/look.h.
QString styleSheetOf(const Colours& scheme, double pointSize);

} // namespace oodscope
