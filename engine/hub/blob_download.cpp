#include "hub/blob_download.h"

#include "formats/file_fault.h"
#include "formats/input_file.h"
#include "formats/model_file.h"
#include "formats/sha256.h"

#include <utility>

#include <fcntl.h>
#include <unistd.h>

namespace oodscope {
namespace {

namespace fs = std::filesystem;

std::string hashOf(const fs::path& path, bool asGitBlob, const std::stop_token& stop) {
    const InputFile file(path);
    return (asGitBlob ? sha1Of : sha256Of)([&](const ByteSink& sink) {
        if (asGitBlob) {
            const std::string header = "blob " + std::to_string(file.size()) + '\0';
            sink(std::as_bytes(std::span(header)));
        }
        file.stream([&](std::span<const std::byte> piece) {
            throwIfStopped(stop);
            sink(piece);
        });
    });
}

class PartialBlob {
public:
    explicit PartialBlob(const fs::path& path)
        : file_(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW, 0666),
          size_(static_cast<std::uint64_t>(file_.status().st_size)) {}

    std::uint64_t size() const { return size_; }

    void clear() {
        checkSystemCall(::ftruncate(file_.number(), 0));
        size_ = 0;
    }

    void append(std::span<const std::byte> bytes) {
        file_.write(bytes);
        size_ += bytes.size();
    }

    void flush() const { checkSystemCall(::fsync(file_.number())); }

private:
    Descriptor file_;
    std::uint64_t size_;
};

using Report = std::function<void(std::uint64_t)>;

void fetchRest(HttpClient& client, const RemoteFile& remote, PartialBlob& partial, const Report& report) {
    bool isFirstPiece = true;
    const HttpAnswer outcome =
        client.get(remote.path, partial.size(), [&](const HttpAnswer& answer, auto bytes) {
            // A server that ignores the range sends it all. One that sends another range fails the hash.
            if (std::exchange(isFirstPiece, false) && answer.status != 206) {
                partial.clear();
            }
            if (partial.size() + bytes.size() > remote.size.value_or(largestModel)) {
                partial.clear();
                throw HubFault("the server sends more than it announced. Try again later");
            }
            partial.append(bytes);
            report(partial.size());
        });
    constexpr long nothingAfterThat = 416;
    if (outcome.status != nothingAfterThat) {
        requireSuccess(outcome);
    }
}

/// For as long as it gets anywhere, and a little longer.
void fetchPatiently(HttpClient& client, const RemoteFile& remote, PartialBlob& partial,
                    const Report& report) {
    std::uint64_t furthest = partial.size();
    for (int triesLeft = 3; partial.size() != remote.size;) {
        try {
            fetchRest(client, remote, partial, report);
            return;
        } catch (const ConnectionFault&) {
            triesLeft = partial.size() > furthest ? 3 : triesLeft - 1;
            furthest = std::max(furthest, partial.size());
            if (triesLeft == 0) {
                throw;
            }
        }
    }
}

} // namespace

void requireSuccess(const HttpAnswer& answer) {
    const std::string code = answer.header("x-error-code");
    const std::string status = " (HTTP " + std::to_string(answer.status) + ")";
    if (answer.status / 100 == 2) {
        return;
    }
    if (code == "GatedRepo" || answer.status == 403) {
        throw HubFault(
            "access to it is refused" + status +
            ". If it is gated, accept its terms on its page, and set HF_TOKEN to a token that may read it");
    }
    if (answer.status == 401) {
        throw HubFault("it does not exist, or it is private and there is no valid token" + status +
                       ". Check its name, and HF_TOKEN or \"hf auth login\"");
    }
    if (answer.status == 404) {
        throw HubFault(code == "RevisionNotFound"
                           ? "it has no such revision" + status + ". Check what follows the @"
                           : "it was not found" + status + ". Check its name");
    }
    throw HubFault("the server is busy or at fault" + status + ". Try again later");
}

void downloadBlob(HttpClient& client, const RemoteFile& remote, const fs::path& blob, const Report& report,
                  const std::stop_token& stop) {
    const fs::path path = blob.string() + ".incomplete";
    PartialBlob partial(path);
    if (partial.size() > remote.size.value_or(largestModel)) {
        partial.clear();
    }
    if (remote.size && *remote.size - partial.size() > fs::space(blob.parent_path()).available) {
        throw std::system_error(std::make_error_code(std::errc::no_space_on_device));
    }
    // What an earlier try left may be at fault, so that earns a second one from the start.
    for (int tries = partial.size() > 0 ? 2 : 1; tries > 0; --tries) {
        report(partial.size());
        fetchPatiently(client, remote, partial, report);
        if (hashOf(path, remote.hash.size() == 40, stop) == remote.hash) {
            partial.flush();
            fs::rename(path, blob);
            return;
        }
        partial.clear();
    }
    fs::remove(path);
    throw HubFault(
        "what arrived does not have the hash that the server announced, so it was thrown away. Try again");
}

} // namespace oodscope
