#pragma once

#include "core/class_list.h"
#include "formats/json.h"
#include "formats/user_text.h"

#include <string_view>

namespace oodscope {

/// From a list, or from an object whose keys are the numbers 0 to n − 1. Throws FileFault.
ClassList classesFromJson(const Json& names);

/// From "tench, Tinca tinca": the first is shown, and all are aliases.
ClassName classFromSynonyms(std::string_view synonyms);

} // namespace oodscope
