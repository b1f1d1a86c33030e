#include "formats/input_file.h"

#include "formats/file_fault.h"

#include <algorithm>
#include <bit>
#include <cerrno>

#include <fcntl.h>
#include <unistd.h>

namespace oodscope {

static_assert(std::endian::native == std::endian::little, "every format here is read and written in place");

// Without O_NONBLOCK, opening a FIFO waits for a writer.
InputFile::InputFile(const std::filesystem::path& file)
    : descriptor_(file, O_RDONLY | O_NONBLOCK), opened_(descriptor_.status()) {
    if (S_ISDIR(opened_.st_mode)) {
        throw FileFault("is a folder. Choose a file inside it.");
    }
    if (!S_ISREG(opened_.st_mode)) {
        throw FileFault("is a pipe or a device, not a file. Save its contents to a file and choose that.");
    }
}

bool InputFile::changedSinceOpened() const {
    const struct stat now = descriptor_.status();
    return now.st_size != opened_.st_size || now.st_mtim.tv_sec != opened_.st_mtim.tv_sec ||
           now.st_mtim.tv_nsec != opened_.st_mtim.tv_nsec;
}

void InputFile::requireRange(std::uint64_t offset, std::uint64_t count) const {
    if (offset > size() || count > size() - offset) {
        throw cutOff();
    }
}

void InputFile::readInto(std::span<std::byte> buffer, std::uint64_t offset) const {
    requireRange(offset, buffer.size());
    while (!buffer.empty()) {
        const ssize_t count =
            ::pread(descriptor_.number(), buffer.data(), buffer.size(), static_cast<off_t>(offset));
        if (count < 0 && errno == EINTR) {
            continue;
        }
        checkSystemCall(count);
        if (count == 0) {
            throw cutOff();
        }
        buffer = buffer.subspan(count);
        offset += count;
    }
}

Bytes InputFile::read(std::uint64_t offset, std::uint64_t count) const {
    requireRange(offset, count);
    Bytes bytes(count);
    readInto(bytes, offset);
    return bytes;
}

std::string InputFile::readText(std::uint64_t offset, std::uint64_t count) const {
    requireRange(offset, count);
    std::string text(count, '\0');
    readInto(std::as_writable_bytes(std::span(text)), offset);
    return text;
}

std::string InputFile::head(std::uint64_t atMost) const {
    return readText(0, std::min(atMost, size()));
}

void InputFile::stream(const ByteSink& sink) const {
    Bytes buffer(std::min(size(), std::uint64_t{1} << 18));
    for (std::uint64_t offset = 0; offset < size(); offset += buffer.size()) {
        const auto piece = std::span(buffer).first(std::min(buffer.size(), size() - offset));
        readInto(piece, offset);
        sink(piece);
    }
}

} // namespace oodscope
