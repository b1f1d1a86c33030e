#pragma once

#include "core/image_list.h"

#include <filesystem>
#include <string>
#include <string_view>

#include <sys/stat.h>

namespace oodscope::images {

inline constexpr const char* endsEarly = "the file ends early";

FileStamp stampOf(const struct stat& status);

/// An errno value as a lower-case clause.
std::string reasonFor(int error);

/// A regular file, open for reading, of which no more is read than is asked for. Failures are InputError.
class ImageFile {
public:
    explicit ImageFile(const std::filesystem::path& path);

    const FileStamp& stamp() const { return stamp_; }
    int descriptor() const { return descriptor_.value; }

    /// The first bytes, or all of a shorter file. The view lasts until the next read.
    std::string_view head(std::size_t length);
    std::string_view contents() { return head(stamp_.size); }

    /// Throws unless all that was read belongs to stamp().
    void requireUnchanged() const;

private:
    struct Descriptor {
        explicit Descriptor(int opened) : value(opened) {}
        Descriptor(const Descriptor&) = delete;
        Descriptor& operator=(const Descriptor&) = delete;
        ~Descriptor();

        int value;
    };

    struct stat status() const;

    Descriptor descriptor_;
    FileStamp stamp_;
    std::string bytes_;
};

} // namespace oodscope::images
