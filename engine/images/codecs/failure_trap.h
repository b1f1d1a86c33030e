#pragma once

#include "images/codecs/codecs.h"
#include "images/image_file.h"

#include <array>
#include <csetjmp>
#include <cstdio>

namespace oodscope::images {

/// libjpeg and libpng report a failure by a callback that must not return, and an exception may not cross C
/// code. This takes the long jump that they expect, and throws from our side of it.
class FailureTrap {
public:
    explicit FailureTrap(std::string_view format) : format_(format) {}

    /// `calls` may hold nothing with a destructor while it is in the library: the jump would skip it.
    template <typename Calls>
    void run(const Calls& calls) {
        if (!attempt(calls)) {
            throw ranOut_ ? InputError(endsEarly) : undecodable(format_, detail_.data());
        }
    }

    /// As run(), but gives false on a failure.
    template <typename Calls>
    bool attempt(const Calls& calls) {
        if (setjmp(landing_) != 0) {
            return false;
        }
        calls();
        return true;
    }

    [[noreturn]] void fail(const char* detail) {
        std::snprintf(detail_.data(), detail_.size(), "%s", detail);
        std::longjmp(landing_, 1);
    }

    /// The library has asked for more than the file holds, which explains any failure from here on.
    void noteEndOfFile() { ranOut_ = true; }

private:
    std::string_view format_;
    std::jmp_buf landing_{};
    std::array<char, 256> detail_{};
    bool ranOut_ = false;
};

} // namespace oodscope::images
