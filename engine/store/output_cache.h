#pragma once

#include "core/digest.h"
#include "core/image_list.h"
#include "core/outputs.h"
#include "store/cache_chunk.h"
#include "store/cache_folder.h"
#include "store/row_index.h"

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

namespace oodscope {

/// OODSCOPE_CACHE, or else the user's cache folder. Empty, which stores nothing, for a user with no home.
std::filesystem::path defaultCacheFolder();
/// In bytes: OODSCOPE_CACHE_GB, or else 20 GiB.
std::uint64_t defaultCacheCap();

/// Names one state of the file at homeOf() an image.
Digest imageKey(const ImageList& list, std::size_t index, const FileStamp& stamp);

/// One run's outputs on disk, as immutable chunks that are written, renamed, then mapped read-only.
/// It never throws over the disk: what is damaged, missing or unwritable is done without.
/// For one thread, but any number of processes may share the folder.
class OutputCache {
public:
    static constexpr std::uint64_t noCap = UINT64_MAX;

    /// `run` covers all that the outputs depend on, the image aside. The cap is for the whole folder.
    OutputCache(std::filesystem::path folder, Digest run, std::size_t rowWidth,
                std::uint64_t capBytes = defaultCacheCap());

    /// The image's row. It stays valid even when its file is evicted.
    struct Hit {
        OutputChunk chunk;
        std::uint32_t row = 0;
    };
    std::optional<Hit> find(Digest image);

    /// Stores a row for each key. Returns the rows mapped from disk, or none when they could not be written.
    std::optional<OutputChunk> add(std::span<const Digest> images, std::span<const float> rows);

private:
    struct Chunk {
        ChunkFile file;
        std::optional<OutputChunk> rows; ///< Once they have been verified.
        bool lost = false;
    };

    void remember(Chunk chunk, std::span<const Digest> images);

    CacheFolder folder_;
    ChunkOwner owner_;
    std::vector<Chunk> chunks_;
    /// Two processes may both have stored an image, and one of the two chunks may turn out damaged.
    RowIndex locations_;
};

} // namespace oodscope
