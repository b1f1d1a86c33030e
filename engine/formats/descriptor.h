#pragma once

#include <cstddef>
#include <filesystem>
#include <span>

#include <sys/stat.h>

namespace oodscope {

/// Throws errno as a std::system_error when a system call's result says that it failed.
void checkSystemCall(long result);

/// An open file. Every failure is a std::system_error.
class Descriptor {
public:
    Descriptor(const std::filesystem::path& file, int flags, mode_t permissions = 0);
    /// Holds a duplicate of `number`.
    explicit Descriptor(int number);
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor();

    int number() const { return number_; }
    struct stat status() const;
    void write(std::span<const std::byte> bytes) const;

private:
    int number_;
};

} // namespace oodscope
