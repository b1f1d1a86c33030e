#include "pipeline/corrupt_folder.h"

#include "pipeline/shift/corruption_draw.h"

#include "core/error.h"
#include "core/image_names.h"
#include "formats/atomic_file.h"

#include "formats/pending_file.h"
#include "images/corrupt.h"
#include "images/decode.h"
#include "images/encode.h"
#include "images/scan.h"
#include "pipeline/work/each_core.h"
#include "store/corruption_exports.h"

#include <atomic>
#include <mutex>

namespace oodscope {
namespace {

namespace fs = std::filesystem;

fs::path resolved(const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path));
}

// An empty target holds no input, and no link that could lead a write to one.
void checkTargets(const CorruptionRequest& request, const ImageList& source) {
    const fs::path target = resolved(request.target);
    if (liesInside(target, source.root)) {
        throw InputError(request.target.string() +
                         " is the folder to corrupt, or lies inside it. Give a folder elsewhere.");
    }
    if (fs::exists(target) && !(fs::is_directory(target) && fs::is_empty(target))) {
        throw InputError(request.target.string() +
                         " is already there, and nothing is written over. Give a new or empty folder.");
    }
    if (!request.record.empty()) {
        const fs::path record = resolved(request.record);
        const auto leadsToIt = [&](const std::string& path) {
            return resolved(source.root / path) == record;
        };
        if (hasImageExtension(record.native()) ||
            (fs::exists(record) && std::ranges::any_of(source.paths, leadsToIt)) ||
            (liesInside(record, source.root) && fs::exists(record))) {
            throw InputError("The record would replace " + request.record.string() +
                             ", which may be an input. Give it another name.");
        }
    }
}

void writeNew(const fs::path& file, const std::vector<std::uint8_t>& bytes) {
    fs::create_directories(file.parent_path());
    PendingFile pending(file, DEFFILEMODE);
    pending.descriptor().write(std::as_bytes(std::span(bytes)));
    pending.publish();
}

CorruptedCopy::Image corruptImage(const ImageList& source, const std::string& path,
                                  const CorruptionRequest& request) {
    const auto [drawn, seed] = drawCorruption(path, request.seed);
    CorruptedCopy::Image image{
        path, canEncodeAs(path) ? path : path + ".png",
        Corruption{request.kind.value_or(drawn.kind), request.severity.value_or(drawn.severity)}};
    if (image.path != path && std::ranges::binary_search(source.paths, image.path)) {
        throw InputError("its copy would be a PNG, and another image has that name");
    }
    // The work is done while the picture is on loan, which bounds the memory.
    withPicture(source.root / path, [&](const Picture& picture) {
        writeNew(request.target / image.path,
                 encoded(corrupted(picture, image.corruption, seed), image.path));
    });
    return image;
}

CorruptedCopy corruptAll(const ImageList& source, const CorruptionRequest& request,
                         const std::function<void(std::size_t, std::size_t)>& onProgress) {
    CorruptedCopy copy{.seed = request.seed, .failed = source.unreadable, .skipped = source.skipped};
    std::atomic<std::size_t> next = 0;
    std::size_t done = 0;
    std::mutex mutex;
    onEachCore([&] {
        for (std::size_t index = next++; index < source.size(); index = next++) {
            try {
                CorruptedCopy::Image image = corruptImage(source, source.paths[index], request);
                const std::scoped_lock lock(mutex);
                copy.images.push_back(std::move(image));
            } catch (const std::system_error&) {
                next = source.size(); // A full disk would fail every other image too.
                throw;
            } catch (const std::exception& error) {
                const std::scoped_lock lock(mutex);
                copy.failed.push_back({source.paths[index], error.what()});
            }
            const std::scoped_lock lock(mutex);
            onProgress(++done, source.size());
        }
    });
    std::ranges::sort(copy.images, {}, &CorruptedCopy::Image::source);
    std::ranges::sort(copy.failed, {}, &Problem::path);
    return copy;
}

} // namespace

CorruptedCopy corruptFolder(const CorruptionRequest& request,
                            const std::function<void(std::size_t, std::size_t)>& onProgress) {
    const ImageList source = scanFolder(request.source);
    if (source.paths.empty()) {
        throw InputError(request.source.string() + " holds no images.");
    }
    try {
        checkTargets(request, source);
        // As it was checked: "in/new/../../out" would make a folder in the input on the way.
        CorruptionRequest checked = request;
        checked.target = resolved(request.target);
        CorruptedCopy copy = corruptAll(source, checked, onProgress);
        if (!request.record.empty()) {
            replaceFile(request.record, [&](std::ostream& stream) { writeJson(stream, copy); });
        }
        return copy;
    } catch (const std::system_error& error) {
        throw InputError(request.target.string() + " cannot be written: " + error.code().message() + ".");
    }
}

} // namespace oodscope
