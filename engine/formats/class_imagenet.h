#pragma once

#include "core/class_list.h"

namespace oodscope {

inline constexpr std::size_t imageNetClassCount = 1000;

/// ImageNet-1k's classes in the usual order. The first alias of each is its WordNet id.
const ClassList& imageNetClasses();

} // namespace oodscope
