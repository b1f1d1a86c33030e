#include "app/cli/table.h"

#include <algorithm>
#include <format>

namespace oodscope {
namespace {

/// In characters: UTF-8's continuation bytes take no room.
std::size_t widthOf(const std::string& text) {
    return static_cast<std::size_t>(
        std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0) != 0x80; }));
}

} // namespace

void printTable(std::ostream& stream, std::vector<TableRow> rows, std::size_t textColumns) {
    std::vector<std::size_t> widths;
    for (TableRow& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column) {
            row[column] = printable(row[column]);
            widths[column] = std::max(widths[column], widthOf(row[column]));
        }
    }
    for (const TableRow& row : rows) {
        std::string line;
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string padding(widths[column] - widthOf(row[column]), ' ');
            line += column < textColumns ? row[column] + padding : padding + row[column];
            line += "  ";
        }
        stream << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
    }
}

std::string percent(double rate) {
    return std::format("{:.2f} %", 100 * rate);
}

std::string percent(std::optional<double> rate) {
    return rate ? percent(*rate) : "-";
}

std::string fourPlaces(std::optional<double> value) {
    return value ? std::format("{:.4f}", *value) : "-";
}

std::string printable(std::string text) {
    std::ranges::replace_if(text, [](unsigned char byte) { return byte < 0x20 || byte == 0x7F; }, '?');
    return text;
}

} // namespace oodscope
