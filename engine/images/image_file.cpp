#include "images/image_file.h"

#include "core/error.h"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <unistd.h>

namespace oodscope::images {
namespace {

constexpr const char* changedMeanwhile = "the file changed while it was being read";

std::int64_t nanoseconds(const timespec& time) {
    // Unsigned, so that a nonsensical date wraps around instead of overflowing.
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000U +
                                     static_cast<std::uint64_t>(time.tv_nsec));
}

} // namespace

FileStamp stampOf(const struct stat& status) {
    return {.size = static_cast<std::uint64_t>(status.st_size),
            .inode = status.st_ino,
            .modifiedNs = nanoseconds(status.st_mtim),
            .changedNs = nanoseconds(status.st_ctim)};
}

std::string reasonFor(int error) {
    switch (error) {
    case EACCES:
    case EPERM:
        return "there is no permission to read it";
    case ENOENT:
        return "it does not exist";
    case ELOOP:
        return "its links form a loop";
    default:
        return "it cannot be read (" + std::generic_category().message(error) + ")";
    }
}

ImageFile::Descriptor::~Descriptor() {
    if (value >= 0) {
        close(value);
    }
}

// Without O_NONBLOCK, opening a FIFO would wait for a writer.
ImageFile::ImageFile(const std::filesystem::path& path)
    : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY)) {
    if (descriptor() < 0) {
        throw InputError(reasonFor(errno));
    }
    const struct stat opened = status();
    if (!S_ISREG(opened.st_mode)) {
        throw InputError("it is not a regular file");
    }
    stamp_ = stampOf(opened);
}

struct stat ImageFile::status() const {
    struct stat now{};
    if (fstat(descriptor(), &now) != 0) {
        throw InputError(reasonFor(errno));
    }
    return now;
}

std::string_view ImageFile::head(std::size_t length) {
    length = std::min<std::size_t>(length, stamp_.size);
    std::size_t filled = bytes_.size();
    bytes_.resize(std::max(filled, length));
    while (filled < length) {
        const ssize_t count =
            pread(descriptor(), &bytes_[filled], length - filled, static_cast<off_t>(filled));
        if (count > 0) {
            filled += static_cast<std::size_t>(count);
        } else if (count == 0) {
            throw InputError(changedMeanwhile);
        } else if (errno != EINTR) {
            throw InputError(reasonFor(errno));
        }
    }
    return std::string_view(bytes_).substr(0, length);
}

void ImageFile::requireUnchanged() const {
    if (stampOf(status()) != stamp_) {
        throw InputError(changedMeanwhile);
    }
}

} // namespace oodscope::images
