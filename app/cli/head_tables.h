#pragma once

#include "core/findings.h"

#include <ostream>

namespace oodscope {

/// For a head that was trained to have something to say: DeConf, PROSER or evidential.
void printHead(std::ostream& stream, const Findings& findings);

} // namespace oodscope
