#include "formats/atomic_file.h"

#include "core/error.h"
#include "formats/pending_file.h"

#include <optional>
#include <vector>

#include <fcntl.h>
#include <unistd.h>

namespace oodscope {
namespace {

namespace fs = std::filesystem;
using Writer = std::function<void(std::ostream&)>;

/// Unlike std::filebuf, it says why a write failed.
class DescriptorBuffer : public std::streambuf {
public:
    explicit DescriptorBuffer(const Descriptor& target) : target_(target) { rewind(); }

protected:
    int sync() override {
        target_.write(std::as_bytes(std::span(pbase(), pptr())));
        rewind();
        return 0;
    }

    int_type overflow(int_type letter) override {
        sync();
        return letter == traits_type::eof() ? 0 : sputc(traits_type::to_char_type(letter));
    }

private:
    void rewind() { setp(buffer_.data(), buffer_.data() + buffer_.size()); }

    const Descriptor& target_;
    std::vector<char> buffer_ = std::vector<char>(std::size_t{1} << 16);
};

void fill(const Descriptor& target, const Writer& write) {
    DescriptorBuffer buffer(target);
    std::ostream stream(&buffer);
    stream.imbue(std::locale::classic());
    stream.exceptions(std::ios::badbit | std::ios::failbit);
    write(stream);
    stream.flush();
}

/// /dev/stdout leads to a regular file when the shell redirects it, and that file must stay the shell's.
std::optional<int> standardStreamOpenOn(const struct stat& file) {
    for (const int number : {STDOUT_FILENO, STDERR_FILENO}) {
        struct stat stream{};
        if (::fstat(number, &stream) == 0 && stream.st_dev == file.st_dev && stream.st_ino == file.st_ino) {
            return number;
        }
    }
    return std::nullopt;
}

/// Unlike fs::canonical, it also follows a link to a file that does not exist yet.
fs::path endOfLinks(fs::path file) {
    constexpr int mostLinks = 40;
    for (int followed = 0; fs::is_symlink(file); ++followed) {
        if (followed == mostLinks) {
            throw std::system_error(ELOOP, std::generic_category());
        }
        file = file.parent_path() / fs::read_symlink(file);
    }
    return file;
}

void writeBesideAndRename(const fs::path& file, std::optional<mode_t> keptPermissions, const Writer& write) {
    PendingFile pending(endOfLinks(file), keptPermissions.value_or(DEFFILEMODE));
    if (keptPermissions) {
        // Undoes the umask. A file system with no permissions refuses, which is no reason not to save.
        ::fchmod(pending.descriptor().number(), *keptPermissions);
    }
    fill(pending.descriptor(), write);
    checkSystemCall(::fsync(pending.descriptor().number()));
    pending.publish();
}

} // namespace

void replaceFile(const fs::path& file, const Writer& write) {
    try {
        struct stat existing{};
        if (::stat(file.c_str(), &existing) != 0) {
            writeBesideAndRename(file, std::nullopt, write);
        } else if (const auto stream = standardStreamOpenOn(existing)) {
            fill(Descriptor(*stream), write);
        } else if (!S_ISREG(existing.st_mode)) {
            fill(Descriptor(file, O_WRONLY), write);
        } else {
            checkSystemCall(::access(file.c_str(), W_OK));
            writeBesideAndRename(file, existing.st_mode & ACCESSPERMS, write);
        }
    } catch (const std::system_error& error) {
        throw InputError(file.string() + " cannot be written: " + error.code().message() + ".");
    }
}

} // namespace oodscope
