#include "store/cache_folder.h"

#include "formats/hash.h"
#include "formats/pending_file.h"
#include "store/cache_chunk.h"

#include <algorithm>
#include <chrono>

#include <unistd.h>

namespace oodscope {
namespace {

namespace fs = std::filesystem;

/// Each survey frees or grants a tenth of the cap. So surveys are rare, and each other process that shares
/// the folder can overshoot the cap by that much at most.
constexpr std::uint64_t surveysPerCap = 10;

/// Writing a chunk takes far less, so a pending file of this age has lost its process.
constexpr std::chrono::minutes abandonedAfter{10};

/// The entries of one type; a link is not followed, so it has neither type that we ask for.
std::vector<fs::path> entriesOf(const fs::path& folder, fs::file_type type) {
    std::vector<fs::path> entries;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        if (std::error_code ignored; entry->symlink_status(ignored).type() == type) {
            entries.push_back(entry->path());
        }
    }
    return entries;
}

struct StoredChunk {
    fs::file_time_type used;
    std::uint64_t size = 0;
    fs::path path;
};

/// Also removes its run's folder, if that is then empty.
bool discard(const fs::path& file) {
    const bool gone = ::unlink(file.c_str()) == 0 || errno == ENOENT;
    ::rmdir(file.parent_path().c_str());
    return gone;
}

void sweepRun(const fs::path& folder, std::vector<StoredChunk>& chunks) {
    for (const fs::path& file : entriesOf(folder, fs::file_type::regular)) {
        std::error_code timeError;
        std::error_code sizeError;
        StoredChunk found{fs::last_write_time(file, timeError), fs::file_size(file, sizeError), file};
        if (timeError || sizeError) {
            continue;
        }
        const std::string name = file.filename();
        if (ChunkFile::isChunkName(name)) {
            chunks.push_back(std::move(found));
        } else if (PendingFile::isPendingName(name) &&
                   found.used < fs::file_time_type::clock::now() - abandonedAfter) {
            discard(file);
        }
    }
}

/// Features tell much about the images that they come from. A folder that exists keeps its permissions.
void makePrivateFolders(const fs::path& folder) {
    fs::path partial;
    for (const fs::path& part : folder) {
        partial /= part;
        ::mkdir(partial.c_str(), S_IRWXU);
    }
}

} // namespace

CacheFolder::CacheFolder(fs::path root, std::uint64_t capBytes)
    : root_(std::move(root)), capBytes_(capBytes) {}

fs::path CacheFolder::folderOf(Digest run) const {
    return root_ / hexOf(run);
}

std::vector<fs::path> CacheFolder::chunksOf(Digest run) const {
    if (root_.empty()) {
        return {};
    }
    auto files = entriesOf(folderOf(run), fs::file_type::regular);
    std::erase_if(files,
                  [](const fs::path& file) { return !ChunkFile::isChunkName(file.filename().string()); });
    return files;
}

bool CacheFolder::prepareFor(Digest run, std::uint64_t chunkBytes) {
    if (root_.empty() || chunkBytes > capBytes_) {
        return false;
    }
    if (chunkBytes > allowanceBytes_) {
        survey(chunkBytes);
    } else {
        allowanceBytes_ -= chunkBytes;
    }
    makePrivateFolders(folderOf(run));
    return true;
}

std::error_code CacheFolder::adopt(Digest run, const fs::path& chunk) const {
    makePrivateFolders(folderOf(run));
    const fs::path own = folderOf(run) / chunk.filename();
    std::error_code error;
    if (fs::equivalent(chunk, own, error)) {
        return {};
    }
    // It may be half a copy. Whoever has it mapped keeps it.
    fs::remove(own, error);
    fs::create_hard_link(chunk, own, error);
    if (error) {
        fs::copy_file(chunk, own, error);
    }
    return error;
}

void CacheFolder::survey(std::uint64_t wantedBytes) {
    std::vector<StoredChunk> chunks;
    for (const fs::path& folder : entriesOf(root_, fs::file_type::directory)) {
        if (isHexOfDigest(folder.filename().string())) {
            sweepRun(folder, chunks);
        }
    }
    std::uint64_t total = wantedBytes;
    for (const StoredChunk& chunk : chunks) {
        total += chunk.size;
    }
    allowanceBytes_ = capBytes_ / surveysPerCap;
    if (total > capBytes_) {
        std::ranges::sort(chunks, {}, &StoredChunk::used);
        for (auto chunk = chunks.begin(); chunk != chunks.end() && total > capBytes_ - allowanceBytes_;
             ++chunk) {
            total -= discard(chunk->path) ? chunk->size : 0;
        }
    }
    // Still over means that the folder is read-only, which another survey would not change.
    if (total <= capBytes_) {
        allowanceBytes_ = std::min(allowanceBytes_, capBytes_ - total);
    }
}

} // namespace oodscope
