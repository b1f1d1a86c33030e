#pragma once

#include "core/box_study.h"

namespace oodscope {

/// Notes what would make the figures of a results file mislead. Boxes in another notation are judged no more.
void checkResults(BoxTable& table);

} // namespace oodscope
