#include "formats/bounded_json.h"

#include "formats/file_fault.h"

#include <format>

namespace oodscope {

// The parser would spend a gigabyte on 16 MiB of brackets, so they are counted first.
Json parseBounded(std::string_view text) {
    int depth = 0;
    std::size_t values = 0;
    bool inText = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        const bool opens = letter == '[' || letter == '{';
        if (letter == '"') {
            inText = !inText;
        } else if (inText) {
            at += letter == '\\' ? 1 : 0;
        } else if (letter == ']' || letter == '}') {
            --depth;
        } else if (opens && ++depth > deepestJson) {
            throw beyondLimit(std::format("its JSON is nested more than {} deep", deepestJson));
        } else if ((opens || letter == ',') && ++values > mostJsonValues) {
            throw beyondLimit("its JSON holds more than a million values");
        }
    }
    return Json::parse(text);
}

Json parseOrDiscard(std::string_view text) {
    try {
        return parseBounded(text);
    } catch (const Json::exception&) {
        return Json::value_t::discarded;
    }
}

} // namespace oodscope
