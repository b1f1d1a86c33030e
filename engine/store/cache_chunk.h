#pragma once

#include "core/digest.h"
#include "core/outputs.h"

#include <array>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace oodscope {

/// Whose rows a chunk holds.
struct ChunkOwner {
    Digest run;
    std::uint64_t rowWidth = 0;

    bool operator==(const ChunkOwner&) const = default;
};

/// A file of this header, then a key for each row, then the rows of floats. Its name is the header's digest,
/// and the header has the digests of the rest, so nothing in it can change unnoticed.
class ChunkFile {
public:
    struct Header {
        std::array<char, 8> magic{'O', 'O', 'D', 'C', 'H', 'U', 'N', 'K'};
        std::uint32_t version = 1;
        std::uint32_t rowCount = 0;
        ChunkOwner owner;
        Digest ofKeys;
        Digest ofRows;
    };

    static bool isChunkName(std::string_view name);
    static std::uint64_t sizeFor(std::uint64_t rowCount, std::uint64_t rowWidth);

    /// None when the disk refuses.
    static std::optional<ChunkFile> write(const std::filesystem::path& folder, const ChunkOwner& owner,
                                          std::span<const Digest> keys, std::span<const float> rows);

    /// Reads only as far as the keys. None for a chunk that cannot be used; a damaged one is also deleted.
    static std::optional<std::pair<ChunkFile, std::vector<Digest>>> open(const std::filesystem::path& file,
                                                                         const ChunkOwner& owner);

    /// Maps the rows, verifies them unless that was done before, and marks the file as just used. None, as
    /// for `open`.
    std::optional<OutputChunk> loadRows() const;

private:
    ChunkFile(std::filesystem::path path, const Header& header) : path_(std::move(path)), header_(header) {}

    std::filesystem::path path_;
    Header header_;
};

} // namespace oodscope
