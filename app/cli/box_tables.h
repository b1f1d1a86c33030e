#pragma once

#include "core/box_findings.h"

#include <ostream>

namespace oodscope {

void printBoxes(std::ostream& stream, const BoxFindings& findings);

} // namespace oodscope
