#pragma once

#include <cstddef>
#include <functional>
#include <span>

namespace oodscope {

/// Takes a file's bytes piece by piece. A piece lives only as long as the call.
using ByteSink = std::function<void(std::span<const std::byte>)>;

} // namespace oodscope
