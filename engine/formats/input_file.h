#pragma once

#include "formats/byte_sink.h"
#include "formats/descriptor.h"

#include <cstdint>
#include <string>
#include <vector>

namespace oodscope {

using Bytes = std::vector<std::byte>;

/// A regular file, read by copying: a mapping would crash us if a training job overwrote the file meanwhile.
/// Throws FileFault and std::system_error.
class InputFile {
public:
    explicit InputFile(const std::filesystem::path& file);

    std::uint64_t size() const { return static_cast<std::uint64_t>(opened_.st_size); }
    const Descriptor& descriptor() const { return descriptor_; }
    bool changedSinceOpened() const;

    void requireRange(std::uint64_t offset, std::uint64_t count) const;
    void readInto(std::span<std::byte> buffer, std::uint64_t offset) const;
    Bytes read(std::uint64_t offset, std::uint64_t count) const;
    std::string readText(std::uint64_t offset, std::uint64_t count) const;
    /// The first `atMost` bytes, or all of a shorter file.
    std::string head(std::uint64_t atMost) const;
    /// Gives `sink` all its bytes, in order, without holding them in memory.
    void stream(const ByteSink& sink) const;

    /// `Value` must have the layout of the bytes in the file.
    template <typename Value>
    Value readValue(std::uint64_t offset) const {
        Value value{};
        readInto(std::as_writable_bytes(std::span(&value, 1)), offset);
        return value;
    }

private:
    Descriptor descriptor_;
    struct stat opened_;
};

} // namespace oodscope
