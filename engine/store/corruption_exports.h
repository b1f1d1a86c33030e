#pragma once

#include "core/corrupted_copy.h"
#include "core/shift_findings.h"

#include <ostream>

namespace oodscope {

void writeJson(std::ostream& stream, const CorruptedCopy& copy);
void writeJson(std::ostream& stream, const ShiftFindings& findings);

} // namespace oodscope
