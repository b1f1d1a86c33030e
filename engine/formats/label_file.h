#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace oodscope {

inline constexpr std::uint64_t largestLabelFile = std::uint64_t{128} << 20;
inline constexpr std::size_t mostLabelLines = 4'000'000;

struct LabelRow {
    std::string image; ///< With '/', and with none at its start.
    std::string label; ///< Empty only where another split has an image of this name, with a label.
    std::string split; ///< "train", say, where the file has such a column.
    std::size_t line = 0;

    bool operator==(const LabelRow&) const = default;
};

/// A table with a column of images and one of labels. Rows that repeat another or say nothing are left out.
/// Throws InputError, also for two rows that give one image different labels.
std::vector<LabelRow> readLabelFile(const std::filesystem::path& file);

/// Whether its first lines name image files, as no class list does. False when it cannot be read.
bool startsAsLabelFile(const std::filesystem::path& file);

} // namespace oodscope
