#pragma once

#include <string>
#include <string_view>

namespace oodscope {

/// The same for texts that differ only in letter case or in how an accent is stored, as macOS and Windows do.
/// Bytes that are not UTF-8 stay as they are.
std::string foldedText(std::string_view text);
/// Whether foldedText(text) holds `part`, which is folded.
bool holdsFolded(const std::string& text, const std::string& part);

} // namespace oodscope
