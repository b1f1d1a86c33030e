#pragma once

#include "core/review.h"
#include "formats/json.h"

namespace oodscope {

/// The JSON export's `issues`. Null with no audit.
OrderedJson describeIssues(const Review& review);

/// Its `marks`.
OrderedJson describeMarks(const Review& review);

} // namespace oodscope
