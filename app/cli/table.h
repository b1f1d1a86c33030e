#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <vector>

namespace oodscope {

using TableRow = std::vector<std::string>;

/// The first `textColumns` are aligned left, and the rest, which hold numbers, right.
void printTable(std::ostream& stream, std::vector<TableRow> rows, std::size_t textColumns);

/// From a rate of 0 to 1.
std::string percent(double rate);
/// These two give a dash for none.
std::string percent(std::optional<double> rate);
std::string fourPlaces(std::optional<double> value);

/// With '?' for each control character, so that a file's name cannot drive the terminal.
std::string printable(std::string text);

} // namespace oodscope
