#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace oodscope {

struct Assignment {
    std::vector<std::int64_t> rows;
    std::vector<std::int64_t> columns;
};

/// The Hungarian method: as many pairs of a row and a column as there can be, each used once, at the least
/// total cost. `costs` lie row after row, and are finite.
Assignment assignCheapest(std::span<const double> costs, std::int64_t rows, std::int64_t columns);

} // namespace oodscope
