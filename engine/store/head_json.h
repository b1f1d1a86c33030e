#pragma once

#include "core/findings.h"
#include "formats/json.h"

namespace oodscope {

/// Null for a model whose head has no numbers of its own.
OrderedJson describeHead(const Findings& findings);
OrderedJson describeOpenSet(const Findings& findings);

} // namespace oodscope
