#include "pipeline/training/decoding.h"

#include "core/error.h"
#include "images/decode.h"
#include "images/preprocess.h"
#include "pipeline/work/content_of.h"
#include "pipeline/work/each_core.h"

#include <algorithm>
#include <atomic>
#include <cstring>

namespace oodscope {
namespace {

/// For each image, why it cannot be read; empty where it can.
std::vector<std::string> decodeAll(DecodedImages& decoded, const ImageList& list,
                                   const Preprocessing& preprocessing, const std::stop_token& stop) {
    const std::size_t count = decoded.indices.size();
    const std::size_t bytes = decoded.images.bytesPerImage();
    decoded.images.pixels.resize(count * bytes);
    decoded.contents.resize(count);
    std::vector<std::string> failures(count);
    std::atomic<std::size_t> next = 0;
    onEachCore([&] {
        for (std::size_t index = next++; index < count && !stop.stop_requested(); index = next++) {
            try {
                const auto pixels = std::span(decoded.images.pixels).subspan(index * bytes, bytes);
                withPicture(list.root / list.paths[decoded.indices[index]], [&](const Picture& picture) {
                    fitToInput(picture, preprocessing, pixels);
                    // Before resizing, so that models of any size have the same images kept from them.
                    decoded.contents[index] = contentOf(picture.rgb);
                });
            } catch (const std::exception& error) {
                failures[index] = error.what();
            }
        }
    });
    throwIfStopped(stop);
    return failures;
}

} // namespace

DecodedImages DecodedImages::extract(const std::function<bool(std::size_t)>& leaves) {
    const std::size_t bytes = images.bytesPerImage();
    DecodedImages gone{.images = {.size = images.size}};
    std::size_t kept = 0;
    for (std::size_t index = 0; index < indices.size(); ++index) {
        const auto pixels = images.pixelsOf(index);
        if (leaves(index)) {
            gone.images.pixels.insert(gone.images.pixels.end(), pixels.begin(), pixels.end());
            gone.images.labels.push_back(images.labels[index]);
            gone.indices.push_back(indices[index]);
            gone.contents.push_back(contents[index]);
        } else {
            std::memmove(&images.pixels[kept * bytes], pixels.data(), bytes);
            images.labels[kept] = images.labels[index];
            indices[kept] = indices[index];
            contents[kept++] = contents[index];
        }
    }
    images.pixels.resize(kept * bytes);
    images.labels.resize(kept);
    indices.resize(kept);
    contents.resize(kept);
    return gone;
}

DecodedImages decodeClasses(const ImageList& list, const TrainingSetup& setup, std::vector<Problem>& leftOut,
                            const std::stop_token& stop) {
    const Preprocessing& preprocessing = setup.preprocessing;
    const auto leaveOut = [&](const std::filesystem::path& file, const std::string& reason) {
        leftOut.push_back({file.string(), reason});
    };
    for (const Problem& problem : list.unreadable) {
        leaveOut(list.root / problem.path, problem.reason);
    }
    DecodedImages decoded{.images = {.size = preprocessing.size}};
    for (std::size_t index = 0; index < list.size(); ++index) {
        const std::optional<std::int32_t> label = setup.classOf(list, index);
        if (!label) {
            leaveOut(list.root / list.paths[index], "it is in no class's folder");
        } else if (label != TrainingSetup::unknownClass) {
            decoded.indices.push_back(static_cast<std::uint32_t>(index));
            decoded.images.labels.push_back(*label);
        }
    }
    const std::vector<std::string> failures = decodeAll(decoded, list, preprocessing, stop);
    decoded.extract([&](std::size_t index) {
        if (!failures[index].empty()) {
            leaveOut(list.root / list.paths[decoded.indices[index]], failures[index]);
        }
        return !failures[index].empty();
    });
    return decoded;
}

} // namespace oodscope
