#include "images/scan.h"

#include "core/error.h"
#include "core/image_names.h"
#include "images/image_file.h"
#include "images/signature.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <future>
#include <map>
#include <memory>
#include <set>
#include <thread>

#include <dirent.h>
#include <fcntl.h>

namespace oodscope {
namespace {

using namespace std::string_view_literals;

/// The dots in "scan.0001" and "12.30.05 final" start no extension.
bool hasExtension(std::string_view name) {
    constexpr std::size_t longestExtension = 5;
    const std::size_t dot = name.rfind('.');
    const std::string_view tail = dot == std::string_view::npos ? "" : name.substr(dot + 1);
    return tail.size() <= longestExtension && tail.find_first_not_of("0123456789") != std::string_view::npos;
}

bool isClutter(std::string_view name) {
    constexpr std::array names{"__MACOSX"sv, "__pycache__"sv,  "Thumbs.db"sv,  "desktop.ini"sv,
                               "@eaDir"sv,   "$RECYCLE.BIN"sv, "lost+found"sv, "System Volume Information"sv};
    return name.starts_with('.') || std::ranges::find(names, name) != names.end();
}

InputError unusableRoot(const std::filesystem::path& root, int error) {
    return InputError("Cannot read the folder " + root.string() + ": " +
                      (error == ENOTDIR ? "it is a file, not a folder" : images::reasonFor(error)) + ".");
}

using Folder = std::unique_ptr<DIR, decltype([](DIR* folder) { closedir(folder); })>;
using FolderIdentity = std::pair<dev_t, ino_t>;

/// One name in a folder, and what it leads to.
struct Entry {
    std::string name;
    bool isLink = false; ///< Some file systems tell only when it is looked up.
    int error = 0;
    mode_t mode = 0;
    FileStamp stamp;

    /// `way` leads to it from the open `folder`.
    void lookUp(int folder, const char* way) {
        struct stat status{};
        bool exists = isLink || fstatat(folder, way, &status, AT_SYMLINK_NOFOLLOW) == 0;
        isLink = isLink || (exists && S_ISLNK(status.st_mode));
        exists = exists && (!isLink || fstatat(folder, way, &status, 0) == 0);
        error = exists ? 0 : errno;
        mode = status.st_mode;
        stamp = images::stampOf(status);
    }
};

/// This is most of a scan, and on a network's disk it is all waiting, so a full folder gets several threads.
void lookUpAll(std::span<Entry> entries, int folder, const std::stop_token& stop) {
    constexpr std::size_t entriesWorthAThread = 100;
    const std::size_t threads = std::clamp<std::size_t>(
        entries.size() / entriesWorthAThread, 1, std::clamp(std::thread::hardware_concurrency(), 1U, 8U));
    const auto lookUpShare = [&](std::size_t share) {
        for (std::size_t place = entries.size() * share / threads;
             place < entries.size() * (share + 1) / threads && !stop.stop_requested(); ++place) {
            entries[place].lookUp(folder, entries[place].name.c_str());
        }
    };
    std::vector<std::future<void>> others(threads - 1);
    for (std::size_t share = 1; share < threads; ++share) {
        others[share - 1] = std::async(std::launch::async, lookUpShare, share);
    }
    lookUpShare(0);
    others.clear();
    throwIfStopped(stop);
}

class Scanner {
public:
    Scanner(std::filesystem::path root, std::stop_token stop) : stop_(std::move(stop)) {
        list_.root = std::move(root);
    }

    ImageList scan() && {
        waiting_.insert({false, ""});
        return finish();
    }

    /// The paths are relative to the root.
    ImageList scan(const std::set<std::filesystem::path>& files) && {
        for (const std::filesystem::path& file : files) {
            throwIfStopped(stop_);
            Entry entry{file.filename()};
            entry.lookUp(AT_FDCWD, (list_.root / file).c_str());
            readEntry({false, file.parent_path()}, entry);
        }
        return finish();
    }

private:
    ImageList finish() {
        while (!waiting_.empty()) {
            readFolder(waiting_.extract(waiting_.begin()).value());
        }
        if (!std::ranges::is_sorted(found_, {}, &Found::path)) {
            std::ranges::sort(found_, {}, &Found::path);
        }
        std::ranges::sort(list_.skipped, {}, &Problem::path);
        std::ranges::sort(list_.unreadable, {}, &Problem::path);
        fillColumns();
        return std::move(list_);
    }

    struct Found {
        std::string path;
        FileStamp stamp;
    };
    /// Links sort last, so a folder that can be reached both ways is listed under its real name.
    struct Waiting {
        bool isThroughLink = false;
        std::string path;

        auto operator<=>(const Waiting&) const = default;
    };

    void readFolder(const Waiting& where) {
        const Folder folder(opendir((list_.root / where.path).c_str()));
        struct stat status{};
        if (!folder || fstat(dirfd(folder.get()), &status) != 0) {
            noteUnreadable(where.path, errno);
            return;
        }
        if (!visited_.emplace(status.st_dev, status.st_ino).second) {
            list_.skipped.push_back({where.path, "it leads to a folder that is already listed"});
            return;
        }
        if (where.isThroughLink && isAboveRoot(where.path)) {
            list_.skipped.push_back({where.path, "it leads to a folder that holds this set"});
            return;
        }
        std::vector<Entry> entries;
        while (true) {
            throwIfStopped(stop_);
            errno = 0;
            const dirent* entry = readdir(folder.get());
            if (entry == nullptr) {
                break;
            }
            if (entry->d_name != "."sv && entry->d_name != ".."sv) {
                entries.push_back({entry->d_name, entry->d_type == DT_LNK});
            }
        }
        if (errno != 0) {
            noteUnreadable(where.path, errno);
        }
        std::ranges::sort(entries, {}, &Entry::name);
        lookUpAll(entries, dirfd(folder.get()), stop_);
        for (const Entry& entry : entries) {
            throwIfStopped(stop_);
            readEntry(where, entry);
        }
    }

    /// Following a link to "..", say, would mix the neighbouring sets into this one.
    bool isAboveRoot(const std::string& path) const {
        std::error_code error;
        const auto target = std::filesystem::canonical(list_.root / path, error);
        return !error && liesInside(list_.root, target);
    }

    void readEntry(const Waiting& where, const Entry& entry) {
        const auto& [name, isLink, error, mode, stamp] = entry;
        std::string path = where.path.empty() ? name : where.path + '/' + name;
        if (isClutter(name)) {
            list_.skipped.push_back({std::move(path), "it is hidden or belongs to the system"});
            return;
        }
        if (error != 0) {
            list_.unreadable.push_back({std::move(path), isLink && error == ENOENT
                                                             ? "the link leads nowhere"
                                                             : images::reasonFor(error)});
        } else if (S_ISDIR(mode)) {
            waiting_.insert({where.isThroughLink || isLink, std::move(path)});
        } else if (!S_ISREG(mode)) {
            list_.skipped.push_back({std::move(path), "it is not a regular file"});
        } else if (hasImageExtension(name) || (!hasExtension(name) && mayBeImage(path))) {
            found_.push_back({std::move(path), stamp});
        } else {
            list_.skipped.push_back({std::move(path), "it is not an image"});
        }
    }

    bool mayBeImage(const std::string& path) const {
        try {
            images::ImageFile file(list_.root / path);
            const std::string_view head = file.head(images::signatureLength);
            return images::formatOf(head) || !images::unsupportedFormatOf(head).empty();
        } catch (const InputError&) {
            return true; // Decoding will fail, and give the reason.
        }
    }

    void noteUnreadable(const std::string& path, int error) {
        if (path.empty()) {
            throw unusableRoot(list_.root, error);
        }
        list_.unreadable.push_back({path, images::reasonFor(error)});
    }

    void fillColumns() {
        const auto topFolder = [](std::string_view path) {
            const std::size_t slash = path.find('/');
            return path.substr(0, slash == std::string_view::npos ? 0 : slash);
        };
        // Folders need an order of their own: "a" comes before "a b", but "a/1" after "a b/1".
        std::map<std::string, std::int32_t, std::less<>> indexOf;
        for (const Found& image : found_) {
            if (!indexOf.contains(topFolder(image.path))) {
                indexOf.emplace(topFolder(image.path), ImageList::noFolder);
            }
        }
        for (auto& [name, index] : indexOf) {
            if (!name.empty()) {
                index = static_cast<std::int32_t>(list_.folders.size());
                list_.folders.push_back(name);
            }
        }
        list_.paths.reserve(found_.size());
        list_.stamps.reserve(found_.size());
        list_.folderOf.reserve(found_.size());
        for (Found& image : found_) {
            list_.folderOf.push_back(indexOf.find(topFolder(image.path))->second);
            list_.stamps.push_back(image.stamp);
            list_.paths.push_back(std::move(image.path));
        }
    }

    std::stop_token stop_;
    ImageList list_;
    std::vector<Found> found_;
    std::set<Waiting> waiting_;
    std::set<FolderIdentity> visited_;
};

} // namespace

ImageList scanFolder(const std::filesystem::path& root, const std::stop_token& stop) {
    std::error_code error;
    std::filesystem::path canonical = std::filesystem::canonical(root, error);
    if (error) {
        throw unusableRoot(root, error.value());
    }
    return Scanner(std::move(canonical), stop).scan();
}

ImageList scanFiles(std::span<const std::filesystem::path> files, const std::stop_token& stop) {
    namespace fs = std::filesystem;
    std::vector<fs::path> located;
    fs::path root;
    for (const fs::path& file : files) {
        // Only the folder is resolved, so that a link keeps the name that the user knows it by.
        const fs::path whole = fs::absolute(file);
        std::error_code error;
        const fs::path folder = fs::canonical(whole.parent_path(), error);
        if (error) {
            throw unusableRoot(whole.parent_path(), error.value());
        }
        located.push_back(folder / whole.filename());
        root = root.empty() ? folder : root;
        while (!liesInside(folder, root)) {
            root = root.parent_path();
        }
    }
    std::set<fs::path> relative;
    for (const fs::path& file : located) {
        relative.insert(file.lexically_relative(root));
    }
    return Scanner(std::move(root), stop).scan(relative);
}

} // namespace oodscope
