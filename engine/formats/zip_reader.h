#pragma once

#include "formats/input_file.h"

#include <memory>
#include <optional>
#include <string_view>

struct zip;
struct zip_source;

namespace oodscope {

/// Throws FileFault.
class ZipReader {
public:
    struct Entry {
        std::uint64_t index = 0;
        std::string_view name; ///< Valid for as long as the reader.
        std::uint64_t size = 0;
        std::uint32_t checksum = 0;
    };

    explicit ZipReader(const InputFile& file);
    /// `archive` must outlive the reader.
    explicit ZipReader(std::span<const std::byte> archive);

    std::uint64_t entryCount() const;
    Entry entry(std::uint64_t index) const;
    std::optional<Entry> find(const std::string& name) const;

    /// Refuses a zip bomb, from the sizes that it states. `read` holds each entry to its stated size.
    void requireModestExpansion() const;
    Bytes read(const Entry& entry) const;

private:
    ZipReader(zip_source* source, std::uint64_t packedSize);

    std::unique_ptr<zip, void (*)(zip*)> archive_;
    std::uint64_t packedSize_;
};

} // namespace oodscope
