#pragma once

#include "pipeline/lessons/lesson.h"

namespace oodscope {

/// One `key: value` line of a step. A file's path starts from `folder`. Throws an InputError with a clause
/// that names what is wrong.
void applySetting(LessonSetup& setup, std::string_view key, std::string_view value,
                  const std::filesystem::path& folder);

} // namespace oodscope
