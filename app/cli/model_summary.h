#pragma once

#include "core/snapshot.h"

#include <ostream>

// The snapshot must have a model.
namespace oodscope {

/// `prefix` starts the flags that set this model's preprocessing.
void printModel(std::ostream& stream, const Snapshot& snapshot, std::string_view prefix = "--");
void printModelDetails(std::ostream& stream, const Snapshot& snapshot);

} // namespace oodscope
