#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace oodscope {

/// A cell that starts with one of these is written with an apostrophe before it.
inline constexpr std::string_view formulaStarts = "=+-@\t\r'";

struct CsvRow {
    std::size_t line = 0;           ///< Where it starts, counted from 1.
    std::vector<std::string> cells; ///< Trimmed.
    bool hasOpenQuote = false;      ///< Then it has swallowed the rest of the text.

    std::string_view operator[](std::size_t column) const {
        return column < cells.size() ? std::string_view(cells[column]) : std::string_view();
    }
    std::size_t filledCells() const;
};

/// RFC 4180, with any delimiter, for lines that end in '\n'. With a space, a run of them counts as one.
class CsvReader {
public:
    /// Cells to the right of these are passed over.
    static constexpr std::size_t mostColumns = 4096;

    CsvReader(std::string_view text, char delimiter) : rest_(text), delimiter_(delimiter) {}

    /// Passes over rows with nothing in them. False at the end.
    bool next(CsvRow& row);

private:
    std::string takeCell(CsvRow& row);
    std::string takeQuoted(CsvRow& row);

    std::string_view rest_;
    char delimiter_;
    std::size_t line_ = 1;
};

} // namespace oodscope
