#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace oodscope {

/// Changes whenever a file's contents may have, even when a tool restores its modification time.
struct FileStamp {
    std::uint64_t size = 0;
    std::uint64_t inode = 0;
    std::int64_t modifiedNs = 0;
    std::int64_t changedNs = 0;

    bool operator==(const FileStamp&) const = default;
};

/// For canonical paths. A folder lies inside itself.
inline bool liesInside(const std::filesystem::path& inner, const std::filesystem::path& outer) {
    return std::ranges::mismatch(outer, inner).in1 == outer.end();
}

struct Problem {
    std::string path;   ///< Relative to its set.
    std::string reason; ///< A lower-case clause, such as "the file ends early".
};

/// What a scan of one folder found, as columns in the byte order of the paths.
struct ImageList {
    static constexpr std::int32_t noFolder = -1;

    std::filesystem::path root;
    std::vector<std::string> paths; ///< Relative, with '/'. The file system's bytes: not always UTF-8.
    std::vector<FileStamp> stamps;
    std::vector<std::int32_t> folderOf; ///< Index into `folders`, or noFolder for a file in the root.
    std::vector<std::string> folders;   ///< The root's own sub-folders that hold images, in byte order.
    std::vector<Problem> skipped;       ///< Entries that are no images, and were not meant to be.
    std::vector<Problem> unreadable; ///< Folders and links that could not be followed; these count as failed.

    /// Where the folder lay when its outputs were first cached, if it has moved since.
    std::filesystem::path formerRoot;
    /// For each image, its stamp when a workspace last saw it. Empty outside a workspace.
    std::vector<FileStamp> formerStamps;

    std::size_t size() const { return paths.size(); }
};

} // namespace oodscope
