#pragma once

#include "core/text.h"
#include "formats/csv_reader.h"
#include "formats/json.h"

#include <cmath>
#include <iomanip>
#include <ostream>

namespace oodscope {

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. A cell that
/// starts with one gets another, so that a program can always take the first away.
inline void writeText(std::ostream& stream, const std::string& text, char end = ',') {
    // One odd file name must not stop a strict reader.
    const bool isAscii = std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
    const std::string cell =
        (text.find_first_of(formulaStarts) == 0 ? "'" : "") + (isAscii ? text : validUtf8(text));
    // Some locales' spreadsheets split at a semicolon or a tab.
    if (cell.find_first_of(",\";\t\r\n") == std::string::npos) {
        stream << cell;
    } else {
        stream << std::quoted(cell, '"', '"');
    }
    stream << end;
}

inline void writeNumber(std::ostream& stream, double value) {
    stream << (std::isnan(value) ? "" : exactText(value)) << ',';
}

} // namespace oodscope
