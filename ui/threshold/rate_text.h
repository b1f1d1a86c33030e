#pragma once

#include "core/share.h"

#include <QString>

namespace oodscope {

/// "93.6–96.3"
QString boundsText(Estimate share);
/// "95.1 % (93.6–96.3)"
QString rateText(Estimate share);

} // namespace oodscope
