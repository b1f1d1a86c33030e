#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace oodscope {

/// Where a label file keeps what.
struct LabelColumns {
    char delimiter = ',';
    std::size_t headerLine = 0; ///< Rows up to it are not data.
    std::size_t count = 0;
    std::size_t image = 0;
    std::size_t label = 1;
    std::optional<std::size_t> split;
};

/// From the first rows. Throws a FileFault that names the columns when there is no telling.
LabelColumns findLabelColumns(std::string_view text);

} // namespace oodscope
