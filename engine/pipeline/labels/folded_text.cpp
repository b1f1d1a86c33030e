#include "pipeline/labels/folded_text.h"

#include "core/text.h"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>

#include <stdexcept>

namespace oodscope {

std::string foldedText(std::string_view text) {
    std::string folded;
    icu::StringByteSink<std::string> sink(&folded);
    UErrorCode error = U_ZERO_ERROR;
    if (const icu::Normalizer2* folding = icu::Normalizer2::getNFKCCasefoldInstance(error)) {
        folding->normalizeUTF8(0, text, sink, nullptr, error);
    }
    if (U_FAILURE(error)) {
        throw std::runtime_error(std::string("Names cannot be compared: ") + u_errorName(error));
    }
    return folded;
}

bool holdsFolded(const std::string& text, const std::string& part) {
    const bool isAscii = std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
    return (isAscii ? asciiLower(text) : foldedText(text)).find(part) != std::string::npos;
}

} // namespace oodscope
