#include "formats/user_text.h"

#include "formats/json.h"

#include <algorithm>
#include <array>
#include <format>

namespace oodscope {
namespace {

bool isControl(unsigned char letter) {
    return letter < ' ' && letter != '\t' && letter != '\r' && letter != '\n';
}

bool isPlainText(std::string_view line) {
    if (std::ranges::any_of(line, isControl)) {
        return false;
    }
    try {
        return std::ranges::all_of(line, [](unsigned char letter) { return letter < 0x80; }) ||
               !Json(line).dump().empty(); // Refuses what is not UTF-8.
    } catch (const Json::type_error&) {
        return false;
    }
}

/// Every line then ends in '\n', whichever system wrote it.
void unifyLineEnds(std::string& text) {
    if (text.find('\n') == std::string::npos) {
        std::ranges::replace(text, '\r', '\n');
    }
    std::erase(text, '\r');
}

} // namespace

std::string readUserText(const InputFile& file, std::string_view kind, std::uint64_t mostBytes,
                         std::size_t mostLines) {
    if (file.size() > mostBytes) {
        throw beyondLimit(std::format("{} may take {} MiB at most", kind, mostBytes >> 20));
    }
    constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";
    const std::uint64_t start = file.head(byteOrderMark.size()) == byteOrderMark ? byteOrderMark.size() : 0;
    std::string text = file.readText(start, file.size() - start);
    if (text.starts_with("PK\x03\x04")) {
        throw FileFault("is a workbook or an archive, not text. Save it as CSV in UTF-8.");
    }
    unifyLineEnds(text);
    std::size_t line = 1;
    for (std::string_view rest = text; !rest.empty(); ++line) {
        if (line > mostLines) {
            throw beyondLimit(std::format("{} may have {} lines at most", kind, mostLines));
        }
        const std::size_t length = std::min(rest.find('\n'), rest.size() - 1) + 1;
        if (!isPlainText(rest.substr(0, length))) {
            throw faultOnLine(line, "a control character or bytes that are not UTF-8 text",
                              "Remove it, or save the file as UTF-8.");
        }
        rest.remove_prefix(length);
    }
    return text;
}

FileFault faultOnLine(std::size_t line, const std::string& what, std::string_view nextStep) {
    return FileFault(std::format("has {} on line {}. {}", what, line, nextStep));
}

std::string_view trimmed(std::string_view text) {
    constexpr std::array<std::string_view, 7> blanks{" ", "\t", "\r", "\n", "\u00a0", "\u200b", "\ufeff"};
    for (std::size_t before = text.size() + 1; text.size() < before;) {
        before = text.size();
        for (const std::string_view blank : blanks) {
            text.remove_prefix(text.starts_with(blank) ? blank.size() : 0);
            text.remove_suffix(text.ends_with(blank) ? blank.size() : 0);
        }
    }
    return text;
}

bool isDigits(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::string_view withoutZeroFraction(std::string_view cell) {
    const std::size_t point = cell.find_first_of(".,");
    const bool isWhole = point != std::string_view::npos && isDigits(cell.substr(0, point)) &&
                         (cell.substr(point + 1) == "0" || cell.substr(point + 1) == "00");
    return isWhole ? cell.substr(0, point) : cell;
}

} // namespace oodscope
