#pragma once

#include "core/shift_findings.h"

#include <ostream>

namespace oodscope {

void printShift(std::ostream& stream, const ShiftFindings& findings);

} // namespace oodscope
