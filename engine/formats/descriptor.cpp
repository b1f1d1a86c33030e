#include "formats/descriptor.h"

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <unistd.h>

namespace oodscope {

void checkSystemCall(long result) {
    if (result < 0) {
        throw std::system_error(errno, std::generic_category());
    }
}

Descriptor::Descriptor(const std::filesystem::path& file, int flags, mode_t permissions)
    : number_(::open(file.c_str(), flags | O_CLOEXEC, permissions)) {
    checkSystemCall(number_);
}

Descriptor::Descriptor(int number) : number_(::fcntl(number, F_DUPFD_CLOEXEC, 0)) {
    checkSystemCall(number_);
}

Descriptor::~Descriptor() {
    ::close(number_);
}

struct stat Descriptor::status() const {
    struct stat status{};
    checkSystemCall(::fstat(number_, &status));
    return status;
}

void Descriptor::write(std::span<const std::byte> bytes) const {
    while (!bytes.empty()) {
        if (const ssize_t written = ::write(number_, bytes.data(), bytes.size());
            written >= 0 || errno != EINTR) {
            checkSystemCall(written);
            bytes = bytes.subspan(written);
        }
    }
}

} // namespace oodscope
