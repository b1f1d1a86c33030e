#pragma once

#include "core/class_list.h"

#include <filesystem>

namespace oodscope {

/// Reads a name a line, synset_words.txt, or JSON (a list, or id2label). Throws InputError.
ClassList readClassFile(const std::filesystem::path& file);

} // namespace oodscope
