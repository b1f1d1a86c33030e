#include "formats/label_file.h"

#include "core/image_names.h"
#include "formats/csv_reader.h"
#include "formats/label_columns.h"
#include "formats/user_text.h"

#include <format>
#include <ranges>
#include <set>
#include <tuple>

namespace oodscope {
namespace {

std::string pathIn(std::string_view cell) {
    std::string slashed(withoutZeroFraction(cell));
    std::ranges::replace(slashed, '\\', '/');
    std::string path;
    for (const auto range : std::views::split(slashed, '/')) {
        const std::string_view part(range.begin(), range.end());
        if (part == "..") {
            path.clear();
        } else if (!part.empty() && part != ".") {
            path.append(path.empty() ? "" : "/").append(part);
        }
    }
    return path;
}

/// Without the apostrophe that keeps a spreadsheet from running it.
std::string_view unguarded(std::string_view cell) {
    return cell.starts_with('\'') && cell.find_first_of(formulaStarts, 1) == 1 ? cell.substr(1) : cell;
}

bool meansNoLabel(std::string_view cell) {
    constexpr std::array<std::string_view, 8> marks{"", "-1", "-1.0", "NA", "N/A", "#N/A", "NaN", "NULL"};
    return std::ranges::find(marks, cell) != marks.end();
}

void checkShape(const CsvRow& row, const LabelColumns& columns) {
    if (row.hasOpenQuote) {
        throw faultOnLine(row.line, "a quotation mark that is never closed", "Close or remove it.");
    }
    for (std::size_t column = columns.count; column < row.cells.size(); ++column) {
        if (!row[column].empty()) {
            throw faultOnLine(row.line, std::format("more than its {} columns", columns.count),
                              "Put quotation marks around a name that holds the separator.");
        }
    }
}

/// A repeated row is harmless; a contradiction is not ours to settle.
void dropRepeats(std::vector<LabelRow>& rows) {
    const auto subject = [](const LabelRow& row) { return std::tie(row.image, row.split); };
    std::ranges::stable_sort(rows, {}, subject);
    const auto conflict = std::ranges::adjacent_find(rows, [&](const LabelRow& one, const LabelRow& next) {
        return subject(one) == subject(next) && one.label != next.label;
    });
    if (conflict != rows.end()) {
        throw FileFault(
            std::format("gives {} two labels: {} on line {} and {} on line {}. Keep one of the rows.",
                        inQuotes(conflict->image), inQuotes(conflict->label), conflict->line,
                        inQuotes(conflict[1].label), conflict[1].line));
    }
    rows.erase(std::ranges::unique(rows, {}, subject).begin(), rows.end());
}

/// A blank row for test's 0.png says that the row for train's does not mean it.
void addTellingBlanks(std::vector<LabelRow>& rows, std::vector<LabelRow> blanks) {
    if (blanks.empty()) {
        return;
    }
    std::set<std::pair<std::string_view, std::string_view>> labelled;
    for (const LabelRow& row : rows) {
        labelled.emplace(row.image, row.split);
    }
    std::erase_if(blanks, [&](const LabelRow& blank) {
        const auto namesake = labelled.lower_bound({blank.image, ""});
        return namesake == labelled.end() || namesake->first != blank.image ||
               labelled.contains({blank.image, blank.split});
    });
    std::ranges::move(blanks, std::back_inserter(rows));
}

std::vector<LabelRow> rowsIn(std::string_view text) {
    if (trimmed(text).starts_with('{')) {
        throw FileFault("is JSON. Give the labels as CSV, with a column of images and one of labels.");
    }
    const LabelColumns columns = findLabelColumns(text);
    std::vector<LabelRow> rows;
    std::vector<LabelRow> blanks;
    CsvReader reader(text, columns.delimiter);
    std::vector<std::string> header;
    for (CsvRow row; reader.next(row);) {
        if (row.line == columns.headerLine) {
            header = row.cells;
        }
        // Files that were joined repeat their headings.
        if (row.line <= columns.headerLine || row.cells == header || row[0].starts_with("# ")) {
            continue;
        }
        checkShape(row, columns);
        LabelRow read{pathIn(unguarded(row[columns.image])), "",
                      std::string(columns.split ? row[*columns.split] : ""), row.line};
        if (read.image.empty()) {
            continue;
        }
        if (!meansNoLabel(row[columns.label])) {
            read.label = withoutZeroFraction(unguarded(row[columns.label]));
            rows.push_back(std::move(read));
        } else if (!read.split.empty()) {
            blanks.push_back(std::move(read));
        }
    }
    if (rows.empty()) {
        throw FileFault("gives no image a label.");
    }
    dropRepeats(rows);
    addTellingBlanks(rows, std::move(blanks));
    std::ranges::sort(rows, {}, &LabelRow::line);
    return rows;
}

} // namespace

std::vector<LabelRow> readLabelFile(const std::filesystem::path& file) {
    return namingFile(file, [&] {
        return rowsIn(readUserText(InputFile(file), "a label file", largestLabelFile, mostLabelLines));
    });
}

bool startsAsLabelFile(const std::filesystem::path& file) {
    try {
        constexpr std::uint64_t enough = 2048;
        std::string head = InputFile(file).head(enough);
        std::ranges::replace_if(
            head,
            [](char letter) {
                return std::string_view(",;|\"\t\r\n").find(letter) != std::string_view::npos;
            },
            ' ');
        return std::ranges::any_of(std::views::split(head, ' '), [](const auto word) {
            return hasImageExtension({word.begin(), word.end()});
        });
    } catch (const std::runtime_error&) {
        return false;
    }
}

} // namespace oodscope
