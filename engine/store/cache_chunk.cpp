#include "store/cache_chunk.h"

#include "formats/file_fault.h"
#include "formats/hash.h"
#include "formats/input_file.h"
#include "formats/pending_file.h"
#include "store/mapped_file.h"

#include <chrono>

#include <unistd.h>

namespace oodscope {
namespace {

namespace fs = std::filesystem;
using Header = ChunkFile::Header;

static_assert(sizeof(Header) == 72 && std::has_unique_object_representations_v<Header>);

constexpr std::string_view extension = ".oodchunk";

std::span<const std::byte> bytesOf(const Header& header) {
    return std::as_bytes(std::span(&header, 1));
}

std::string nameOf(const Header& header) {
    return hexOf(digestOf(bytesOf(header))) + std::string(extension);
}

void require(bool intact) {
    if (!intact) {
        throw damaged("it is not as it was written");
    }
}

/// Runs `read` on the file. A file that is merely out of reach is left alone.
template <typename Read>
std::invoke_result_t<Read, const InputFile&> readOrDiscard(const fs::path& file, const Read& read) {
    try {
        return read(InputFile(file));
    } catch (const FileFault&) {
        std::error_code ignored;
        fs::remove(file, ignored);
        return std::nullopt;
    } catch (const std::system_error&) {
        return std::nullopt;
    }
}

/// Reading gigabytes again would be most of the time that reopening takes. So once a large chunk has been
/// checked and is on the disk for good, the nanoseconds of its modification time are set to this, which any
/// later write, or a copy, undoes. A file system with coarser times has its chunks checked every time.
std::chrono::nanoseconds sealOf(const Header& header, const InputFile& file) {
    const std::uint64_t mixed = header.ofRows.low + file.descriptor().status().st_ino;
    return std::chrono::nanoseconds(static_cast<std::int64_t>(1 + mixed % (std::nano::den - 1)));
}

constexpr std::uint64_t leastBytesToSeal = 256 << 10;

fs::file_time_type wholeSecondsOf(fs::file_time_type time) {
    return std::chrono::floor<std::chrono::seconds>(time);
}

} // namespace

bool ChunkFile::isChunkName(std::string_view name) {
    return name.ends_with(extension) && isHexOfDigest(name.substr(0, name.size() - extension.size()));
}

std::uint64_t ChunkFile::sizeFor(std::uint64_t rowCount, std::uint64_t rowWidth) {
    return sizeof(Header) + rowCount * (sizeof(Digest) + rowWidth * sizeof(float));
}

std::optional<ChunkFile> ChunkFile::write(const fs::path& folder, const ChunkOwner& owner,
                                          std::span<const Digest> keys, std::span<const float> rows) {
    const Header header{.rowCount = static_cast<std::uint32_t>(keys.size()),
                        .owner = owner,
                        .ofKeys = digestOf(std::as_bytes(keys)),
                        .ofRows = digestOf(std::as_bytes(rows))};
    const fs::path path = folder / nameOf(header);
    try {
        // No fsync yet: what a power cut damages fails its digest, and is computed again.
        PendingFile pending(path, S_IRUSR | S_IWUSR);
        for (const auto part : {bytesOf(header), std::as_bytes(keys), std::as_bytes(rows)}) {
            pending.descriptor().write(part);
        }
        pending.publish();
        return ChunkFile(path, header);
    } catch (const std::system_error&) {
        return std::nullopt;
    }
}

std::optional<std::pair<ChunkFile, std::vector<Digest>>> ChunkFile::open(const fs::path& file,
                                                                         const ChunkOwner& owner) {
    using Opened = std::optional<std::pair<ChunkFile, std::vector<Digest>>>;
    return readOrDiscard(file, [&](const InputFile& input) -> Opened {
        const auto header = input.readValue<Header>(0);
        require(header.magic == Header{}.magic);
        if (header.version != Header{}.version) {
            return std::nullopt; // Another version of oodscope may still want it.
        }
        require(file.filename() == nameOf(header) && header.owner == owner &&
                input.size() == sizeFor(header.rowCount, owner.rowWidth));
        std::vector<Digest> keys(header.rowCount);
        input.readInto(std::as_writable_bytes(std::span(keys)), sizeof header);
        require(digestOf(std::as_bytes(std::span(keys))) == header.ofKeys);
        return std::pair(ChunkFile(file, header), std::move(keys));
    });
}

std::optional<OutputChunk> ChunkFile::loadRows() const {
    return readOrDiscard(path_, [&](const InputFile& input) {
        require(input.size() == sizeFor(header_.rowCount, header_.owner.rowWidth));
        OutputChunk chunk{.owner = contentsOf(input)};
        const std::size_t floatsBeforeRows = sizeFor(header_.rowCount, 0) / sizeof(float);
        chunk.values = {static_cast<const float*>(chunk.owner.get()) + floatsBeforeRows,
                        header_.rowCount * header_.owner.rowWidth};
        std::error_code ignored;
        const fs::file_time_type modified = fs::last_write_time(path_, ignored);
        const std::chrono::nanoseconds seal = sealOf(header_, input);
        bool isSealed = !ignored && modified - wholeSecondsOf(modified) == seal;
        if (!isSealed) {
            require(digestOf(std::as_bytes(chunk.values)) == header_.ofRows);
            isSealed = input.size() >= leastBytesToSeal && ::fsync(input.descriptor().number()) == 0;
        }
        const fs::file_time_type now = fs::file_time_type::clock::now();
        fs::last_write_time(path_, isSealed ? wholeSecondsOf(now) + seal : now, ignored);
        return std::optional(std::move(chunk));
    });
}

} // namespace oodscope
