#pragma once

#include "core/digest.h"

#include <span>
#include <string>

namespace oodscope {

Digest digestOf(std::span<const std::byte> bytes);
std::string hexOf(Digest digest);

} // namespace oodscope
