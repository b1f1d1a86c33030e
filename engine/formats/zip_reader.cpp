#include "formats/zip_reader.h"

#include "formats/file_fault.h"

#include <zip.h>

#include <cstdio>

#include <fcntl.h>

namespace oodscope {
namespace {

constexpr std::uint64_t largestExpansion = 20;
constexpr std::uint64_t freeExpansionBytes = std::uint64_t{64} << 20;

/// The same open file, not its path, which may lead to another by now.
zip_source_t* sourceOf(const InputFile& file) {
    const int duplicate = ::fcntl(file.descriptor().number(), F_DUPFD_CLOEXEC, 0);
    checkSystemCall(duplicate);
    std::FILE* stream = ::fdopen(duplicate, "rb");
    return zip_source_filep_create(stream, 0, ZIP_LENGTH_TO_END, nullptr);
}

} // namespace

ZipReader::ZipReader(const InputFile& file) : ZipReader(sourceOf(file), file.size()) {}

ZipReader::ZipReader(std::span<const std::byte> archive)
    : ZipReader(zip_source_buffer_create(archive.data(), archive.size(), 0, nullptr), archive.size()) {}

ZipReader::ZipReader(zip_source* source, std::uint64_t packedSize)
    : archive_(zip_open_from_source(source, ZIP_RDONLY, nullptr), &zip_discard), packedSize_(packedSize) {
    if (!archive_) {
        zip_source_free(source);
        // A zip archive's index is at its end.
        throw cutOff();
    }
}

std::uint64_t ZipReader::entryCount() const {
    return static_cast<std::uint64_t>(zip_get_num_entries(archive_.get(), 0));
}

ZipReader::Entry ZipReader::entry(std::uint64_t index) const {
    zip_stat_t status;
    if (zip_stat_index(archive_.get(), index, 0, &status) != 0) {
        throw damaged("its index cannot be read");
    }
    return {index, status.name, status.size, status.crc};
}

std::optional<ZipReader::Entry> ZipReader::find(const std::string& name) const {
    const zip_int64_t index = zip_name_locate(archive_.get(), name.c_str(), 0);
    return index < 0 ? std::nullopt : std::optional(entry(index));
}

void ZipReader::requireModestExpansion() const {
    std::uint64_t allowed = packedSize_ * largestExpansion + freeExpansionBytes;
    for (std::uint64_t index = 0; index < entryCount(); ++index) {
        const std::uint64_t size = entry(index).size;
        if (size > allowed) {
            throw beyondLimit("it unpacks to more than " + std::to_string(largestExpansion) +
                              " times its size");
        }
        allowed -= size;
    }
}

Bytes ZipReader::read(const Entry& entry) const {
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> stream(
        zip_fopen_index(archive_.get(), entry.index, 0), &zip_fclose);
    if (!stream) {
        throw damaged("its part " + inQuotes(entry.name) + " cannot be opened (" +
                      zip_strerror(archive_.get()) + ")");
    }
    Bytes bytes(entry.size);
    const bool whole =
        bytes.empty() || zip_fread(stream.get(), bytes.data(), bytes.size()) == std::ssize(bytes);
    // libzip checks the CRC on the read that meets the end. torch.save writes 0 when told to skip CRCs.
    std::byte beyond{};
    if (!whole || (entry.checksum != 0 && zip_fread(stream.get(), &beyond, 1) != 0)) {
        throw damaged("its part " + inQuotes(entry.name) + " fails its checksum");
    }
    return bytes;
}

} // namespace oodscope
