#pragma once

#include <filesystem>

namespace oodscope {

/// Absolute, with the links among its folders resolved. A file that is a link keeps the name that the user
/// knows. Empty stays empty.
inline std::filesystem::path anchored(const std::filesystem::path& file) {
    if (file.empty()) {
        return file;
    }
    const std::filesystem::path whole = std::filesystem::absolute(file);
    std::error_code unreadable;
    const std::filesystem::path folder = std::filesystem::weakly_canonical(whole.parent_path(), unreadable);
    return unreadable ? whole : folder / file.filename();
}

/// Whether writing the one would replace the other. Neither need exist; an empty path is no file.
inline bool areOneFile(const std::filesystem::path& one, const std::filesystem::path& other) {
    namespace fs = std::filesystem;
    if (one.empty() || other.empty()) {
        return false;
    }
    std::error_code unknown;
    if (one == other || fs::equivalent(one, other, unknown)) {
        return true;
    }
    const fs::path resolved = fs::weakly_canonical(fs::absolute(one), unknown);
    return !unknown && resolved == fs::weakly_canonical(fs::absolute(other), unknown);
}

} // namespace oodscope
