#pragma once

#include "formats/descriptor.h"

#include <string_view>

namespace oodscope {

/// A new file under a unique name beside its target. It is removed unless it is published.
/// Throws std::system_error.
class PendingFile {
public:
    PendingFile(std::filesystem::path target, mode_t permissions);
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    ~PendingFile();

    const Descriptor& descriptor() const { return descriptor_; }
    /// Puts it in the target's place, in one step.
    void publish();

    /// Whether a file of this name is one of these, perhaps left by a process that was killed.
    static bool isPendingName(std::string_view name);

private:
    std::filesystem::path target_;
    std::filesystem::path path_;
    Descriptor descriptor_;
    bool published_ = false;
};

} // namespace oodscope
