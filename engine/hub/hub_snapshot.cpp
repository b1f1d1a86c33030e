#include "hub/hub_snapshot.h"

#include "core/error.h"
#include "core/number_text.h"
#include "formats/file_fault.h"
#include "formats/model_file.h"
#include "hub/blob_download.h"
#include "hub/hub_cache.h"

#include <format>

namespace oodscope {
namespace {

namespace fs = std::filesystem;

void requirePlain(const std::string& file) {
    if (!staysInside(file)) {
        throw HubFault("it names the file " + inQuotes(file) + ", which is outside its folder");
    }
}

RemoteFile remoteFileOf(const HttpAnswer& answer) {
    const auto linkedOr = [&](const char* linked, const char* plain) {
        return answer.header(answer.headers.contains(linked) ? linked : plain);
    };
    RemoteFile remote{.hash = linkedOr("x-linked-etag", "etag")};
    remote.hash.erase(0, remote.hash.starts_with("W/") ? 2 : 0);
    std::erase(remote.hash, '"');
    if (!isLowerHex(remote.hash) || (remote.hash.size() != 40 && remote.hash.size() != 64) ||
        !isCommit(answer.header("x-repo-commit"))) {
        throw HubFault(
            "the server does not answer with a commit and a hash, as the Hub does. Check HF_ENDPOINT, and "
            "that the network is not waiting for you to sign in");
    }
    remote.size = parsed<std::uint64_t>(linkedOr("x-linked-size", "content-length"));
    if (remote.size > largestModel) {
        throw HubFault(std::format("it has a file of more than {} GiB, which is beyond what oodscope reads",
                                   largestModel >> 30));
    }
    return remote;
}

std::string progressText(const std::string& file, std::uint64_t done, std::optional<std::uint64_t> size) {
    const auto megabytes = [](std::uint64_t bytes) { return (bytes + 500'000) / 1'000'000; };
    return !size                   ? std::format("{}, {} MB", file, megabytes(done))
           : megabytes(*size) == 0 ? file
                                   : std::format("{}, {} of {} MB", file, megabytes(done), megabytes(*size));
}

/// The Hub's files, at the commit that its first answer names.
class OnlineFiles {
public:
    OnlineFiles(const HubName& name, const HubSettings& settings, const DownloadProgress& progress,
                const std::stop_token& stop)
        : name_(name), cache_(settings.cache, name), client_(settings, stop), progress_(progress),
          stop_(stop), commit_(isCommit(name.revision) ? name.revision : "") {}

    const std::string& commit() const { return commit_; }

    std::optional<fs::path> operator()(const std::string& file) {
        requirePlain(file);
        if (!commit_.empty() && fs::exists(cache_.file(commit_, file))) {
            return cache_.file(commit_, file);
        }
        if (!commit_.empty() && cache_.isKnownMissing(commit_, file)) {
            return std::nullopt;
        }
        const HttpAnswer answer = client_.head(pathOf(file));
        const std::string commit = answer.header("x-repo-commit");
        const std::string error = answer.header("x-error-code");
        // A mirror gives no reason, and may only lack its copy, so that is not written down.
        if (answer.status == 404 && (error.empty() || error == "EntryNotFound")) {
            if (!error.empty() && isCommit(commit)) {
                cache_.setMissing(commit, file);
            }
            return std::nullopt;
        }
        requireSuccess(answer);
        RemoteFile remote = remoteFileOf(answer);
        if (!commit_.empty() && commit != commit_) {
            throw HubFault("the server answers with another commit than the one that was asked for");
        }
        commit_ = commit;
        remote.path = pathOf(file);
        if (!fs::exists(cache_.file(commit_, file))) {
            download(file, remote);
        }
        return cache_.file(commit_, file);
    }

private:
    using Clock = std::chrono::steady_clock;

    std::string pathOf(const std::string& file) const {
        return "/" + name_.repository() + "/resolve/" +
               percentEncoded(commit_.empty() ? name_.revision : commit_, false) + "/" +
               percentEncoded(file, true);
    }

    void download(const std::string& file, const RemoteFile& remote) {
        const auto lock = cache_.lock(remote.hash, [&] {
            throwIfStopped(stop_);
            progress_(file + ", which another program is downloading");
        });
        Clock::time_point due;
        const auto report = [&](std::uint64_t done) {
            if (Clock::now() >= due || done == remote.size) {
                due = Clock::now() + std::chrono::milliseconds(100);
                progress_(progressText(file, done, remote.size));
            }
        };
        if (!fs::exists(cache_.blob(remote.hash)) && !fs::exists(cache_.file(commit_, file))) {
            downloadBlob(client_, remote, cache_.blob(remote.hash), report, stop_);
        }
        cache_.link(commit_, file, remote.hash);
    }

    const HubName& name_;
    HubCache cache_;
    HttpClient client_;
    const DownloadProgress& progress_;
    std::stop_token stop_;
    std::string commit_;
};

std::optional<HubSnapshot> chooseCached(const HubCache& cache, const HubName& name,
                                        const FileChoice& choose) {
    const std::optional<std::string> commit = cache.commitOf(name.revision);
    if (!commit) {
        return std::nullopt;
    }
    std::set<std::string> uncached;
    std::optional<fs::path> chosen = choose([&](const std::string& file) -> std::optional<fs::path> {
        if (!staysInside(file)) {
            return std::nullopt;
        }
        if (std::error_code unreadable; fs::exists(cache.file(*commit, file), unreadable)) {
            return cache.file(*commit, file);
        }
        if (!cache.isKnownMissing(*commit, file)) {
            uncached.insert(file);
        }
        return std::nullopt;
    });
    return chosen ? std::optional(HubSnapshot{.file = std::move(*chosen), .uncached = std::move(uncached)})
                  : std::nullopt;
}

std::string reasonOf(const std::system_error& error, const fs::path& cache) {
    const int code = error.code().value();
    return code == ENOSPC || code == EDQUOT || code == EFBIG
               ? "there is no room for it in " + cache.string() +
                     ". Free some space, or set HF_HOME to a folder on another disk; the download goes on "
                     "from where it stopped"
               : "the cache, " + cache.string() + ", cannot be written (" + error.code().message() +
                     "). Set HF_HOME to a folder that can";
}

} // namespace

HubSnapshot fetchSnapshot(std::string_view text, const HubSettings& settings, const FileChoice& choose,
                          std::string_view wanted, const DownloadProgress& progress,
                          const std::stop_token& stop) {
    const HubName name = HubName::parse(text);
    const HubCache cache(settings.cache, name);
    std::string reason = "it is not in the cache, and HF_HUB_OFFLINE or TRANSFORMERS_OFFLINE is set. Unset "
                         "that to download it";
    if (!settings.offline) {
        try {
            OnlineFiles files(name, settings, progress, stop);
            if (std::optional<fs::path> file = choose(std::ref(files))) {
                // Only now, so that an update that is cut short leaves the older copy in use.
                cache.setCommit(name.revision, files.commit());
                return {std::move(*file)};
            }
            reason = files.commit().empty()
                         ? "it was not found (HTTP 404). Check its name and revision, and that it has " +
                               std::string(wanted)
                         : "it has no weights that oodscope reads. It needs " + std::string(wanted);
        } catch (const HubFault& fault) {
            reason = fault.what();
        } catch (const std::system_error& error) {
            reason = reasonOf(error, cache.root());
        }
    }
    if (std::optional<HubSnapshot> cached = chooseCached(cache, name, choose)) {
        if (!settings.offline) {
            cached->note =
                "The cached copy of the model is used. It could not be brought up to date: " + reason + ".";
        }
        return std::move(*cached);
    }
    throw InputError(std::string(text) + " cannot be fetched from Hugging Face: " + reason + ".");
}

} // namespace oodscope
