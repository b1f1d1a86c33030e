#pragma once

#include "core/class_list.h"

#include <filesystem>

namespace oodscope {

/// Reads a name a line, synset_words.txt, or JSON (a list, or id2label). Throws InputError.
ClassList readClassFile(const std::filesystem::path& file);

/// The forms that are not JSON. Throws FileFault.
ClassList classesFromLines(std::string_view text);

} // namespace oodscope
