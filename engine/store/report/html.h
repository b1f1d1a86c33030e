#pragma once

#include <string>
#include <string_view>

namespace oodscope {

/// Anyone's text, made safe for an element or a quoted attribute.
std::string escaped(std::string_view text);

std::string jpegAsUrl(std::string_view jpeg);

} // namespace oodscope
