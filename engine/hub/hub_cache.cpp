#include "hub/hub_cache.h"

#include "core/error.h"
#include "formats/atomic_file.h"

#include <fstream>
#include <thread>

#include <fcntl.h>
#include <sys/file.h>

namespace oodscope {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view folderPrefix = "models--";

void writeIfAllowed(const fs::path& file, std::string_view text) {
    std::error_code readOnly;
    fs::create_directories(file.parent_path(), readOnly);
    try {
        replaceFile(file, [text](std::ostream& out) { out << text; });
    } catch (const InputError&) { // NOLINT(bugprone-empty-catch): the model opens all the same.
    }
}

} // namespace

HubCache::HubCache(fs::path root, const HubName& name)
    : root_(std::move(root)), folder_(root_ / (std::string(folderPrefix) + name.owner + "--" + name.model)) {}

std::optional<std::string> HubCache::commitOf(const std::string& revision) const {
    std::string commit = revision;
    if (!isCommit(commit)) {
        std::ifstream(folder_ / "refs" / revision) >> commit;
    }
    return isCommit(commit) ? std::optional(commit) : std::nullopt;
}

bool HubCache::isKnownMissing(const std::string& commit, const std::string& name) const {
    return fs::is_regular_file(folder_ / ".no_exist" / commit / name);
}

void HubCache::setCommit(const std::string& revision, const std::string& commit) const {
    if (commitOf(revision) != commit) {
        writeIfAllowed(folder_ / "refs" / revision, commit);
    }
}

void HubCache::setMissing(const std::string& commit, const std::string& name) const {
    writeIfAllowed(folder_ / ".no_exist" / commit / name, "");
}

std::unique_ptr<Descriptor> HubCache::lock(const std::string& hash,
                                           const std::function<void()>& waiting) const {
    const fs::path locks = root_ / ".locks" / folder_.filename();
    fs::create_directories(locks);
    fs::create_directories(folder_ / "blobs");
    while (true) {
        auto held =
            std::make_unique<Descriptor>(locks / (hash + ".lock"), O_RDWR | O_CREAT | O_NOFOLLOW, 0664);
        const bool isLocked = ::flock(held->number(), LOCK_EX | LOCK_NB) == 0;
        // Some network file systems have no locks; the hash still guards the blob. Python may delete its
        // lock.
        if (isLocked ? held->status().st_nlink > 0 : errno != EWOULDBLOCK && errno != EINTR) {
            return held;
        }
        waiting();
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
}

void HubCache::link(const std::string& commit, const std::string& name, const std::string& hash) const {
    const fs::path pointer = file(commit, name);
    if (fs::exists(pointer)) {
        return;
    }
    fs::create_directories(pointer.parent_path());
    fs::remove(pointer); // It dangles if its blob was deleted.
    std::error_code hasNoLinks;
    fs::create_symlink(blob(hash).lexically_relative(pointer.parent_path()), pointer, hasNoLinks);
    if (hasNoLinks) {
        fs::rename(blob(hash), pointer);
    }
}

std::string repositoryOf(const fs::path& file) {
    for (fs::path above = file; above.has_relative_path(); above = above.parent_path()) {
        const std::string folder = above.parent_path().filename();
        const std::size_t dashes = folder.find("--", folderPrefix.size());
        if (above.filename() == "snapshots" && folder.starts_with(folderPrefix) &&
            dashes != std::string::npos) {
            return folder.substr(folderPrefix.size(), dashes - folderPrefix.size()) + "/" +
                   folder.substr(dashes + 2);
        }
    }
    return "";
}

} // namespace oodscope
