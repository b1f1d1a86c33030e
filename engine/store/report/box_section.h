#pragma once

#include "core/box_findings.h"

namespace oodscope {

/// As HTML: a table of the methods for each labelled set.
std::string boxSection(const BoxFindings& findings);

} // namespace oodscope
