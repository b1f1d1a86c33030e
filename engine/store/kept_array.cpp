#include "store/kept_array.h"

#include "store/output_cache.h"

namespace oodscope {

namespace fs = std::filesystem;

// An array is a chunk of one row, in a run of its own.
std::optional<OutputChunk> findKept(Digest key) {
    for (const fs::path& file : CacheFolder(defaultCacheFolder(), defaultCacheCap()).chunksOf(key)) {
        std::error_code gone;
        const std::uint64_t floats = (fs::file_size(file, gone) - ChunkFile::sizeFor(1, 0)) / sizeof(float);
        const auto opened = gone ? std::nullopt : ChunkFile::open(file, {key, floats});
        if (auto rows = opened ? opened->first.loadRows() : std::nullopt) {
            return rows;
        }
    }
    return std::nullopt;
}

void keepBytes(Digest key, std::span<const std::byte> bytes) {
    const std::span row(reinterpret_cast<const float*>(bytes.data()), bytes.size() / sizeof(float));
    CacheFolder folder(defaultCacheFolder(), defaultCacheCap());
    for (const fs::path& former : folder.chunksOf(key)) {
        std::error_code ignored;
        fs::remove(former, ignored);
    }
    if (folder.prepareFor(key, ChunkFile::sizeFor(1, row.size()))) {
        if (const auto file = ChunkFile::write(folder.folderOf(key), {key, row.size()}, {&key, 1}, row)) {
            file->loadRows(); // Its check is then not left to whoever waits for it.
        }
    }
}

} // namespace oodscope
