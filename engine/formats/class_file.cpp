#include "formats/class_file.h"

#include "formats/bounded_json.h"
#include "formats/class_json.h"
#include "formats/csv_reader.h"
#include "formats/user_text.h"

#include <algorithm>
#include <ranges>

namespace oodscope {
namespace {

constexpr std::size_t mostLines = 500'000;
constexpr std::string_view separators = " \t,:;";

/// A line such as "n01440764 tench" or "3: cat". Both parts are empty when it has no such form.
struct KeyedLine {
    std::string_view key;
    std::string_view name;
};

KeyedLine splitKey(std::string_view line) {
    const std::size_t keyEnd = line.find_first_of(separators);
    const std::size_t nameStart = line.find_first_not_of(separators, keyEnd);
    return nameStart == std::string_view::npos ? KeyedLine{}
                                               : KeyedLine{line.substr(0, keyEnd), line.substr(nameStart)};
}

bool isSynsetLine(std::string_view line) {
    const std::string_view key = splitKey(line).key;
    return key.size() == 9 && key.starts_with('n') && isDigits(key.substr(1));
}

bool isNumberedLine(std::string_view line) {
    return isDigits(splitKey(line).key);
}

std::vector<std::string_view> linesOf(std::string_view text) {
    std::vector<std::string_view> lines;
    for (const auto part : std::views::split(text.substr(0, text.find_last_not_of(" \t\r\n") + 1), '\n')) {
        const std::string_view line = trimmed({part.begin(), part.end()});
        if (line.empty() || line.starts_with("# ")) {
            throw faultOnLine(
                lines.size() + 1, line.empty() ? "no name" : "a comment",
                "Remove that line or name its class, since it would shift every class after it.");
        }
        lines.push_back(line);
    }
    if (lines.empty()) {
        throw FileFault("names no classes. Put a name on each line, in the order of the model's outputs.");
    }
    return lines;
}

ClassName synsetClass(std::string_view line, std::size_t index) {
    if (!isSynsetLine(line)) {
        throw faultOnLine(index + 1, "no WordNet id with a name",
                          "Give it one as on the other lines, or remove it.");
    }
    const auto [id, synonyms] = splitKey(line);
    ClassName name = classFromSynonyms(synonyms);
    name.aliases.emplace(name.aliases.begin(), id);
    return name;
}

ClassName numberedClass(std::string_view line, std::size_t index) {
    const auto [number, name] = splitKey(line);
    if (!isDigits(number) ||
        number.substr(std::min(number.find_first_not_of('0'), number.size() - 1)) != std::to_string(index)) {
        throw faultOnLine(
            index + 1, inQuotes(line) + " in place of class " + std::to_string(index),
            "Number the lines from 0, in order and with no title, or give the names as a JSON list.");
    }
    return {std::string(name), {std::string(line)}};
}

ClassName plainClass(std::string_view line, std::size_t /*index*/) {
    // A spreadsheet's one column comes with quotation marks, or with separators after it.
    CsvRow row;
    const bool isOneCell = CsvReader(line, line.ends_with(';') ? ';' : ',').next(row) &&
                           row.filledCells() == 1 && !row.hasOpenQuote;
    return {.shown = std::string(isOneCell && !row[0].empty() ? row[0] : line)};
}

/// Rows of a number and a name, counted from 0, so titles and empty rows shift nothing. None for other text.
ClassList classesFromTable(std::string_view text, char delimiter) {
    constexpr std::size_t mostTitleLines = 20;
    ClassList classes;
    CsvReader reader(text, delimiter);
    for (CsvRow row; reader.next(row);) {
        if (withoutZeroFraction(row[0]) == std::to_string(classes.size()) && !row[1].empty() &&
            row.filledCells() == 2 && !row.hasOpenQuote) {
            classes.push_back({.shown = std::string(row[1])});
        } else if (!classes.empty() || row.line > mostTitleLines) {
            return {};
        }
    }
    return classes.size() > 1 ? classes : ClassList();
}

ClassList classesFromJsonText(std::string_view text) {
    try {
        const Json json = parseBounded(text);
        for (const char* key : {"id2label", "label_names"}) {
            if (json.contains(key)) {
                return classesFromJson(json.at(key));
            }
        }
        return classesFromJson(json);
    } catch (const Json::parse_error& error) {
        throw faultOnLine(std::ranges::count(text.substr(0, error.byte - 1), '\n') + 1,
                          "something that is not valid JSON",
                          "Correct it, or put a plain name on each line.");
    } catch (const Json::out_of_range&) {
        throw FileFault("has a number that is too large. Give each class a name in quotes.");
    }
}

} // namespace

ClassList classesFromLines(std::string_view text) {
    for (const char delimiter : {',', ';', '\t'}) {
        if (ClassList classes = classesFromTable(text, delimiter); !classes.empty()) {
            return classes;
        }
    }
    const auto lines = linesOf(text);
    // The first line is left out, since it may be a title. A few names may well start with a number.
    const auto judged = std::span(lines).subspan(lines.size() > 2 ? 1 : 0);
    const auto classOn = std::ranges::any_of(lines, isSynsetLine)      ? synsetClass
                         : std::ranges::all_of(judged, isNumberedLine) ? numberedClass
                                                                       : plainClass;
    ClassList classes;
    for (const std::string_view line : lines) {
        classes.push_back(classOn(line, classes.size()));
    }
    return classes;
}

ClassList readClassFile(const std::filesystem::path& file) {
    return namingFile(file, [&] {
        const std::string text = readUserText(InputFile(file), "a class list", longestJson, mostLines);
        const bool isJson = trimmed(text).starts_with('[') || trimmed(text).starts_with('{');
        return isJson ? classesFromJsonText(text) : classesFromLines(text);
    });
}

} // namespace oodscope
