#pragma once

#include "core/digest.h"

#include <span>
#include <string>
#include <string_view>

namespace oodscope {

class InputFile;

Digest digestOf(std::span<const std::byte> bytes);
/// The digest of all its bytes, taken without holding them in memory.
Digest digestOfFile(const InputFile& file);

/// 32 lower-case hexadecimal digits.
std::string hexOf(Digest digest);
bool isHexOfDigest(std::string_view text);

} // namespace oodscope
