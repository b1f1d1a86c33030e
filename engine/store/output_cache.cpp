#include "store/output_cache.h"

#include "formats/hash.h"

#include <cstdlib>
#include <stdexcept>

namespace oodscope {
namespace {

namespace fs = std::filesystem;

fs::path pathInEnvironment(const char* variable) {
    const char* value = std::getenv(variable);
    return value == nullptr ? "" : value;
}

} // namespace

fs::path defaultCacheFolder() {
    if (fs::path chosen = pathInEnvironment("OODSCOPE_CACHE"); !chosen.empty()) {
        return chosen;
    }
    // The XDG specification says to ignore a relative path.
    if (const fs::path caches = pathInEnvironment("XDG_CACHE_HOME"); caches.is_absolute()) {
        return caches / "oodscope";
    }
    const fs::path home = pathInEnvironment("HOME");
    return home.empty() ? home : home / ".cache" / "oodscope";
}

Digest imageKey(const fs::path& file, const FileStamp& stamp) {
    static_assert(std::has_unique_object_representations_v<FileStamp>);
    std::string identity(reinterpret_cast<const char*>(&stamp), sizeof stamp);
    identity += file.native();
    return digestOf(std::as_bytes(std::span(identity)));
}

OutputCache::OutputCache(fs::path folder, Digest run, std::size_t rowWidth, std::uint64_t capBytes)
    : folder_(std::move(folder), capBytes), owner_{run, rowWidth} {
    for (const fs::path& file : folder_.chunksOf(run)) {
        if (auto opened = ChunkFile::open(file, owner_)) {
            remember({std::move(opened->first)}, opened->second);
        }
    }
}

std::optional<OutputCache::Hit> OutputCache::find(Digest image) {
    for (auto [location, end] = locations_.equal_range(image); location != end; ++location) {
        Chunk& chunk = chunks_[location->second.chunk];
        if (!chunk.rows && !chunk.lost) {
            chunk.rows = chunk.file.loadRows();
            chunk.lost = !chunk.rows;
        }
        if (chunk.rows) {
            return Hit{*chunk.rows, location->second.row};
        }
    }
    return std::nullopt;
}

std::optional<OutputChunk> OutputCache::add(std::span<const Digest> images, std::span<const float> rows) {
    if (rows.size() != images.size() * owner_.rowWidth) {
        throw std::invalid_argument("the cache needs one row for each image");
    }
    if (images.empty() ||
        !folder_.prepareFor(owner_.run, ChunkFile::sizeFor(images.size(), owner_.rowWidth))) {
        return std::nullopt;
    }
    auto file = ChunkFile::write(folder_.folderOf(owner_.run), owner_, images, rows);
    auto stored = file ? file->loadRows() : std::nullopt;
    if (stored) {
        remember({std::move(*file), stored}, images);
    }
    return stored;
}

void OutputCache::remember(Chunk chunk, std::span<const Digest> images) {
    RowLocation location{.chunk = static_cast<std::uint32_t>(chunks_.size())};
    chunks_.push_back(std::move(chunk));
    for (const Digest image : images) {
        locations_.emplace(image, location);
        ++location.row;
    }
}

} // namespace oodscope
