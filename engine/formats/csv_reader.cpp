#include "formats/csv_reader.h"

#include "formats/user_text.h"

#include <algorithm>

namespace oodscope {

std::size_t CsvRow::filledCells() const {
    return cells.size() - static_cast<std::size_t>(std::ranges::count(cells, std::string()));
}

bool CsvReader::next(CsvRow& row) {
    while (!rest_.empty()) {
        row.line = line_;
        row.cells.clear();
        row.hasOpenQuote = false;
        for (bool goesOn = true; goesOn;) {
            std::string cell = takeCell(row);
            if (row.cells.size() < mostColumns) {
                row.cells.push_back(std::move(cell));
            }
            goesOn = rest_.starts_with(delimiter_);
            rest_.remove_prefix(rest_.empty() ? 0 : 1);
        }
        ++line_;
        if (row.filledCells() > 0 || row.hasOpenQuote) {
            return true;
        }
    }
    return false;
}

std::string CsvReader::takeCell(CsvRow& row) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
    // ="0001" is how a spreadsheet is told to keep the zeros.
    rest_.remove_prefix(rest_.starts_with("=\"") ? 1 : 0);
    std::string cell = rest_.starts_with('"') ? takeQuoted(row) : std::string();
    const auto end =
        std::ranges::find_if(rest_, [this](char letter) { return letter == delimiter_ || letter == '\n'; });
    cell.append(rest_.begin(), end);
    rest_ = {end, rest_.end()};
    return std::string(trimmed(cell));
}

std::string CsvReader::takeQuoted(CsvRow& row) {
    std::string cell;
    while (true) {
        const std::size_t quote = rest_.find('"', 1);
        cell += rest_.substr(1, quote - 1);
        row.hasOpenQuote = quote == std::string_view::npos;
        rest_.remove_prefix(row.hasOpenQuote ? rest_.size() : quote + 1);
        if (!rest_.starts_with('"')) {
            line_ += static_cast<std::size_t>(std::ranges::count(cell, '\n'));
            return cell;
        }
        cell += '"';
    }
}

} // namespace oodscope
