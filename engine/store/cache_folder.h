#pragma once

#include "core/digest.h"

#include <filesystem>
#include <vector>

namespace oodscope {

/// Keeps the cache under its cap. The folder may hold other things: only files with our own forms of name,
/// in sub-folders named by a digest, are ever counted or deleted. Nothing here throws over the disk.
class CacheFolder {
public:
    CacheFolder(std::filesystem::path root, std::uint64_t capBytes);

    std::filesystem::path folderOf(Digest run) const;
    std::vector<std::filesystem::path> chunksOf(Digest run) const;

    /// Makes the run's folder, and room for a new chunk. False when the chunk alone is over the cap.
    bool prepareFor(Digest run, std::uint64_t chunkBytes);
    /// Takes in a chunk of another folder, whatever the cap: as a second name for it, or else as a copy.
    std::error_code adopt(Digest run, const std::filesystem::path& chunk) const;

private:
    /// Deletes abandoned files, then the least recently used chunks if `wantedBytes` more would not fit.
    void survey(std::uint64_t wantedBytes);

    std::filesystem::path root_;
    std::uint64_t capBytes_;
    std::uint64_t allowanceBytes_ = 0; ///< What may be added before the next survey.
};

} // namespace oodscope
