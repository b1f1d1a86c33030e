#pragma once

#include "core/setup.h"

// What a workspace's hand-set cut is worth once it is open again. The layout is that of its model.
namespace oodscope {

/// Whether the score, and the images that it is fitted on, are those that the cut was set on.
bool hasSameScale(const Setup& stored, const Setup& now, const OutputLayout& layout);

/// Whether some of those images are in a set that has not been found.
bool lacksReference(const Setup& setup, const OutputLayout& layout);

} // namespace oodscope
