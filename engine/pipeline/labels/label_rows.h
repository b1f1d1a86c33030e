#pragma once

#include "core/snapshot.h"
#include "formats/label_file.h"

#include <span>

// Which row of a label file speaks of which image.
namespace oodscope {

struct LabelFile {
    std::filesystem::path path; ///< Its folder is canonical.
    std::filesystem::file_time_type written;
    std::vector<LabelRow> rows;
};

/// What a label file says of one set.
struct ListedLabels {
    /// The file's labels, in byte order, for all sets but outliers. None when it labels no image of this set.
    std::vector<std::string> names;
    std::vector<std::int32_t> nameOfImage; ///< Index into `names`, or noLabel.
    std::vector<std::string> notes;
};

/// A row goes to the image whose path ends most like it. One that fits several images equally labels none.
std::vector<ListedLabels> matchRows(const LabelFile& file, std::span<const SetView> sets);

} // namespace oodscope
