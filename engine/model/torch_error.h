#pragma once

#include <c10/util/Exception.h>

#include <string>
#include <string_view>

namespace oodscope {

/// The last line of a LibTorch error, which follows the traceback and says what went wrong.
inline std::string gistOf(const std::exception& error) {
    const auto* torchError = dynamic_cast<const c10::Error*>(&error);
    std::string_view text = torchError != nullptr ? torchError->what_without_backtrace() : error.what();
    text = text.substr(0, text.find_last_not_of(" .\n") + 1);
    return std::string(text.substr(text.find_last_of('\n') + 1));
}

} // namespace oodscope
