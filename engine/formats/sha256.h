#pragma once

#include "formats/byte_sink.h"

#include <string>

namespace oodscope {

/// The SHA-256 of all that `produce` gives its sink, in lower-case hexadecimal. Slower than a Digest, but
/// every language can check it.
std::string sha256Of(const std::function<void(const ByteSink&)>& produce);

/// The same with SHA-1, by which Git knows a file.
std::string sha1Of(const std::function<void(const ByteSink&)>& produce);

} // namespace oodscope
