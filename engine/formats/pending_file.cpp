#include "formats/pending_file.h"

#include "formats/hash.h"

#include <random>

#include <fcntl.h>

namespace oodscope {
namespace {

constexpr std::string_view namePrefix = ".oodscope-pending-";

std::string uniqueName() {
    std::random_device device;
    std::uniform_int_distribution<std::uint64_t> any;
    return std::string(namePrefix) + hexOf({any(device), any(device)});
}

} // namespace

PendingFile::PendingFile(std::filesystem::path target, mode_t permissions)
    : target_(std::move(target)), path_(target_.parent_path() / uniqueName()),
      descriptor_(path_, O_WRONLY | O_CREAT | O_EXCL, permissions) {}

PendingFile::~PendingFile() {
    if (!published_) {
        std::error_code ignored;
        std::filesystem::remove(path_, ignored);
    }
}

void PendingFile::publish() {
    std::filesystem::rename(path_, target_);
    published_ = true;
}

bool PendingFile::isPendingName(std::string_view name) {
    return name.starts_with(namePrefix) && isHexOfDigest(name.substr(namePrefix.size()));
}

} // namespace oodscope
