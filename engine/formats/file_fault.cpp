#include "formats/file_fault.h"

namespace oodscope {

FileFault cutOff() {
    return FileFault("ends early, as a cut-off download does. Download or copy it again.");
}

FileFault damaged(const std::string& detail) {
    return FileFault("is damaged: " + detail + ". Download or save it again.");
}

FileFault beyondLimit(const std::string& detail) {
    return FileFault("is beyond what oodscope reads: " + detail + ".");
}

std::string inQuotes(std::string_view text) {
    constexpr std::size_t longest = 100;
    std::string shown = "\"";
    for (const char letter : text.substr(0, longest)) {
        shown += letter >= ' ' && letter <= '~' ? letter : '?';
    }
    return shown + (text.size() > longest ? "...\"" : "\"");
}

} // namespace oodscope
