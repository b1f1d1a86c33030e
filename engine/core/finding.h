#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace oodscope {

/// What an audit can hold against an image.
enum class Finding : std::uint8_t {
    Foreign,
    Isolated,
    LabelError,
    Duplicate,
    Leak,
    Blurred,
    Dark,
    BlownOut,
    Blank,
    OddSize,
    ThinClass,
};

struct FindingInfo {
    Finding finding;
    std::string_view key;   ///< In files and flags.
    std::string_view title; ///< Of its images together.
    std::string_view summary;
};

/// Indexed by the enumeration's values.
inline constexpr std::array<FindingInfo, 11> allFindings{{
    {Finding::Foreign, "foreign", "Foreign",
     "They score below the threshold, as some familiar images do by chance."},
    {Finding::Isolated, "isolated", "Isolated",
     "Their features lie unusually far from those of the other images."},
    {Finding::LabelError, "label_error", "Label errors", "Their label is more likely wrong than right."},
    {Finding::Duplicate, "duplicate", "Duplicates",
     "Their set holds another copy, which may be resized or recompressed."},
    {Finding::Leak, "leak", "Leaks", "Another set holds a copy, which flatters or spoils every figure."},
    {Finding::Blurred, "blurred", "Blurred", "No part of the picture has a sharp edge."},
    {Finding::Dark, "dark", "Dark", "Even their brightest parts are nearly black."},
    {Finding::BlownOut, "blown_out", "Blown out",
     "They are washed out, or far more of them is pure white than is usual in their set."},
    {Finding::Blank, "blank", "Blank", "They are of one colour."},
    {Finding::OddSize, "odd_size", "Odd size", "Their size or shape is far from what is usual in their set."},
    {Finding::ThinClass, "thin_class", "In thin classes", "Their class has very few different images."},
}};

constexpr const FindingInfo& infoOf(Finding finding) {
    return allFindings.at(static_cast<std::size_t>(finding));
}

class FindingSet {
public:
    constexpr void add(Finding finding, bool applies = true) { bits_ |= applies ? bitOf(finding) : 0U; }
    constexpr bool has(Finding finding) const { return (bits_ & bitOf(finding)) != 0; }
    constexpr bool empty() const { return bits_ == 0; }

private:
    static constexpr unsigned bitOf(Finding finding) { return 1U << static_cast<unsigned>(finding); }

    unsigned bits_ = 0;
};

} // namespace oodscope
