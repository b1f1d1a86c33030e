#include "store/output_cache.h"

#include "core/marks.h"
#include "formats/hash.h"

#include <charconv>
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

std::uint64_t defaultCacheCap() {
    const std::string chosen = pathInEnvironment("OODSCOPE_CACHE_GB");
    std::uint32_t gigabytes = 20;
    std::from_chars(chosen.data(), chosen.data() + chosen.size(), gigabytes);
    return std::uint64_t{gigabytes} << 30;
}

// Joining two paths would cost more than all the rest of finding an image.
Digest imageKey(const ImageList& list, std::size_t index, const FileStamp& stamp) {
    static_assert(std::has_unique_object_representations_v<FileStamp>);
    const std::string& home = homeOf(list).native();
    thread_local std::string identity;
    identity.assign(reinterpret_cast<const char*>(&stamp), sizeof stamp);
    identity.append(home).append(home.ends_with('/') ? "" : "/").append(list.paths[index]);
    return digestOf(std::as_bytes(std::span(identity)));
}

OutputCache::OutputCache(fs::path folder, Digest run, std::size_t rowWidth, std::uint64_t capBytes)
    : folder_(std::move(folder), capBytes), owner_{run, rowWidth} {
    std::vector<std::pair<ChunkFile, std::vector<Digest>>> found;
    std::size_t rows = 0;
    for (const fs::path& file : folder_.chunksOf(run)) {
        if (auto opened = ChunkFile::open(file, owner_)) {
            rows += opened->second.size();
            found.push_back(std::move(*opened));
        }
    }
    locations_.reserve(rows);
    for (auto& [file, images] : found) {
        remember({std::move(file)}, images);
    }
}

std::optional<OutputCache::Hit> OutputCache::find(Digest image) {
    const auto location = locations_.find(image, [this](RowLocation candidate) {
        Chunk& chunk = chunks_[candidate.chunk];
        if (!chunk.rows && !chunk.lost) {
            chunk.rows = chunk.file.loadRows();
            chunk.lost = !chunk.rows;
        }
        return !chunk.lost;
    });
    return location ? std::optional(Hit{*chunks_[location->chunk].rows, location->row}) : std::nullopt;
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
        locations_.add(image, location);
        ++location.row;
    }
}

} // namespace oodscope
