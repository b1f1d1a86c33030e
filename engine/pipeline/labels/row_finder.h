#pragma once

#include "pipeline/labels/label_rows.h"

#include <unordered_map>

namespace oodscope {

/// How well a row fits an image. Greater is better.
struct RowFit {
    int parts = 0;        ///< Of the path that agree; more than any for one that starts at the label file.
    bool isWhole = false; ///< They reach the set's own folder.
    int name = 0;         ///< 2 for the very name, 1 without its extension, 0 for another spelling.

    auto operator<=>(const RowFit&) const = default;
};

struct FoundRow {
    std::uint32_t row = 0;
    RowFit fit;
    bool isContested = false; ///< Another fits as well, and has another label.
};

/// Looks rows up by the end of a path, in any letter case and with or without an extension.
class RowFinder {
public:
    /// `file` must outlive it.
    explicit RowFinder(const LabelFile& file);

    /// The best row for each image.
    std::vector<std::optional<FoundRow>> find(const ImageList& images) const;

private:
    struct Hash : std::hash<std::string_view> {
        using is_transparent = void;
    };

    void consider(std::string_view key, RowFit fit, std::string_view path,
                  std::optional<FoundRow>& best) const;
    /// A row for train's 1.jpg does not label test's, even when only test is open.
    void dropRowsOfTwins(const ImageList& images, std::span<std::optional<FoundRow>> found) const;
    /// What the rows call the folder, if they were written where it lay elsewhere, and how many parts agree.
    std::optional<std::pair<std::string, int>> formerPlaceOf(const std::filesystem::path& root) const;

    const LabelFile& file_;
    std::unordered_multimap<std::string, std::uint32_t, Hash, std::equal_to<>> rowsByKey_;
    int mostParts_ = 0;
};

} // namespace oodscope
