#include "formats/label_columns.h"

#include "core/image_names.h"
#include "formats/csv_reader.h"
#include "formats/user_text.h"

#include <format>
#include <functional>
#include <map>
#include <span>

namespace oodscope {
namespace {

using Rows = std::vector<CsvRow>;
using Columns = std::vector<std::size_t>;

/// Between blanks, so that a search finds whole words.
constexpr std::string_view imageHeadings =
    " path file filename filepath fname image imagename imagepath imagefile imageid img imgname imgpath "
    "imgid photo picture ";
constexpr std::string_view vagueImageHeadings = " id name idcode ";
constexpr std::string_view labelHeadings =
    " label labels labelname labelid class classname classid classindex classidx category categoryname "
    "categoryid target y truelabel groundtruth gt species breed diagnosis synset wnid ";
constexpr std::string_view splitHeadings = " set split subset partition ";

bool isHeading(std::string_view cell, std::string_view headings) {
    std::string word = asciiLower(std::string(cell));
    std::erase_if(word, [](char letter) {
        return std::string_view(" _-.#:\n").find(letter) != std::string_view::npos;
    });
    return !word.empty() && headings.find(" " + word + " ") != std::string_view::npos;
}

Columns columnsWhere(std::size_t count, const std::function<bool(std::size_t)>& holds) {
    Columns columns;
    for (std::size_t column = 0; column < count; ++column) {
        if (holds(column)) {
            columns.push_back(column);
        }
    }
    return columns;
}

Columns columnsHeaded(const CsvRow& header, std::string_view headings) {
    return columnsWhere(header.cells.size(),
                        [&](std::size_t column) { return isHeading(header[column], headings); });
}

Rows firstRows(std::string_view text, char delimiter) {
    constexpr std::size_t enough = 60;
    Rows rows;
    CsvReader reader(text, delimiter);
    for (CsvRow row; rows.size() < enough && reader.next(row);) {
        rows.push_back(row);
    }
    return rows;
}

/// The one that cuts the most rows into the same number of cells.
char delimiterOf(std::string_view text) {
    char best = ' ';
    std::size_t bestRows = 0;
    for (const char delimiter : {'\t', ';', ',', '|'}) {
        std::map<std::size_t, std::size_t> rowsOfWidth;
        for (const CsvRow& row : firstRows(text, delimiter)) {
            if (row.filledCells() > 1 && ++rowsOfWidth[row.cells.size()] > bestRows) {
                best = delimiter;
                bestRows = rowsOfWidth[row.cells.size()];
            }
        }
    }
    // One comma, in a title or a name, does not outweigh a long list of "path label" lines.
    constexpr std::size_t fewTimes = 10;
    return bestRows * fewTimes < firstRows(text, best).size() ? ' ' : best;
}

bool namesAnImage(const CsvRow& row) {
    return std::ranges::any_of(row.cells, [](const std::string& cell) { return hasImageExtension(cell); });
}

/// Titles and remarks may come before it.
Rows::const_iterator headerIn(const Rows& rows) {
    const auto data = std::ranges::find_if(rows, namesAnImage);
    const auto knownKinds = [](const CsvRow& row) {
        const bool hasImage =
            !columnsHeaded(row, imageHeadings).empty() || !columnsHeaded(row, vagueImageHeadings).empty();
        return (hasImage ? 1 : 0) + (columnsHeaded(row, labelHeadings).empty() ? 0 : 1);
    };
    if (const auto named =
            std::find_if(rows.begin(), data, [&](const CsvRow& row) { return knownKinds(row) == 2; });
        named != data) {
        return named;
    }
    if (data != rows.end()) {
        return data == rows.begin() ? rows.end() : data - 1;
    }
    return knownKinds(rows.front()) > 0 ? rows.begin() : rows.end();
}

/// The first kind of candidates that has any must have just one.
std::size_t onlyColumn(std::initializer_list<Columns> kinds, const CsvRow& shown, std::string_view what,
                       std::string_view heading) {
    const auto best = std::ranges::find_if_not(kinds, &Columns::empty);
    if (best != kinds.end() && best->size() == 1) {
        return best->front();
    }
    constexpr std::size_t mostNamed = 8;
    const Columns named =
        best != kinds.end() ? *best : columnsWhere(shown.cells.size(), [](std::size_t) { return true; });
    std::string names;
    for (const std::size_t column : std::span(named).first(std::min(named.size(), mostNamed))) {
        names += (names.empty() ? "" : ", ") + inQuotes(shown[column]);
    }
    throw FileFault(std::format("does not say which column holds {}: line {} has {}{}. Head that one \"{}\".",
                                what, shown.line, names, named.size() > mostNamed ? " and more" : "",
                                heading));
}

} // namespace

LabelColumns findLabelColumns(std::string_view text) {
    LabelColumns found{.delimiter = delimiterOf(text)};
    Rows rows = firstRows(text, found.delimiter);
    std::erase_if(rows, [](const CsvRow& row) { return row.filledCells() < 2; });
    if (rows.empty()) {
        throw FileFault("has no row with both an image and a label. Write them as in cat/1.jpg,cat, with a "
                        "comma, a semicolon or a tab between.");
    }
    const auto headerAt = headerIn(rows);
    const bool hasHeader = headerAt != rows.end();
    const CsvRow header = hasHeader ? *headerAt : CsvRow();
    const std::span<const CsvRow> data(hasHeader ? headerAt + 1 : rows.cbegin(), rows.cend());
    if (data.empty()) {
        throw FileFault("has headings, but no row with both an image and a label.");
    }
    found.headerLine = header.line;
    found.count =
        std::max(header.cells.size(), hasHeader && found.delimiter != ' ' ? 0 : data.front().cells.size());

    const auto columnsWith = [&](const auto& holds) {
        return columnsWhere(found.count, [&](std::size_t column) {
            return std::ranges::any_of(data, [&](const CsvRow& row) { return holds(row[column]); });
        });
    };
    const Columns filled = columnsWith([](std::string_view cell) { return !cell.empty(); });
    const Columns headedAsLabel = columnsHeaded(header, labelHeadings);
    // Of just two columns, each is what the other is not.
    const auto otherThan = [&](const Columns& taken) {
        return filled.size() == 2 ? Columns{filled[taken == Columns{filled[0]} ? 1 : 0]} : Columns();
    };
    const CsvRow& shown = hasHeader ? header : data.front();
    found.image = onlyColumn({columnsHeaded(header, " path "), columnsWith(hasImageExtension),
                              columnsHeaded(header, imageHeadings), columnsHeaded(header, vagueImageHeadings),
                              otherThan(headedAsLabel)},
                             shown, "the images", "path");
    found.label = onlyColumn({columnsHeaded(header, " label "), headedAsLabel, otherThan({found.image})},
                             shown, "the labels", "label");
    if (found.label == found.image) {
        throw FileFault("has images in its column of labels. Head the two \"path\" and \"label\".");
    }
    if (const Columns splits = columnsHeaded(header, splitHeadings); splits.size() == 1) {
        found.split = splits.front();
    }
    return found;
}

} // namespace oodscope
