#pragma once

#include <c10/util/Exception.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

namespace oodscope {

/// The line of a LibTorch error that says what went wrong: CUDA's first, or else the last, after the
/// traceback.
inline std::string gistOf(const std::exception& error) {
    const auto* torchError = dynamic_cast<const c10::Error*>(&error);
    std::string_view text = torchError != nullptr ? torchError->what_without_backtrace() : error.what();
    if (const std::size_t at = text.find("CUDA error"); at != std::string_view::npos) {
        text = text.substr(at, text.find('\n', at) - at);
    }
    text = text.substr(0, text.find_last_not_of(" .\n") + 1);
    return std::string(text.substr(text.find_last_of('\n') + 1));
}

/// By its text, since TorchScript's interpreter does not pass on an error's type. cuDNN finds no engine when
/// it has no room for any's workspace.
inline bool isOutOfMemory(const std::exception& error) {
    const std::string_view text = error.what();
    return std::ranges::any_of(
        std::array{"out of memory", "ALLOC_FAILED", "ALLOCATION_FAILED", "unable to find an engine"},
        [text](const char* sign) { return text.find(sign) != std::string_view::npos; });
}

} // namespace oodscope
