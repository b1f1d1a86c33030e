#include "pipeline/work/training_data.h"

#include "core/error.h"
#include "images/decode.h"
#include "images/preprocess.h"
#include "model/threads.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <thread>

namespace oodscope {
namespace {

constexpr std::size_t mostGibibytes = 16;

/// For each image, why it cannot be used; empty where it can.
std::vector<std::string> decodeAll(const ImageList& list, const Preprocessing& preprocessing,
                                   TrainingImages& images, const std::stop_token& stop) {
    std::vector<std::string> failures(list.size());
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        const ThreadLimit oneThread(1);
        for (std::size_t index = next++; index < list.size() && !stop.stop_requested(); index = next++) {
            try {
                if (list.folderOf[index] == ImageList::noFolder) {
                    throw InputError("it is in no class's folder");
                }
                const auto pixels =
                    std::span(images.pixels).subspan(index * images.bytesPerImage(), images.bytesPerImage());
                withPicture(list.root / list.paths[index],
                            [&](const Picture& picture) { fitToInput(picture, preprocessing, pixels); });
            } catch (const std::exception& error) {
                failures[index] = error.what();
            }
        }
    };
    std::vector<std::jthread> threads(static_cast<std::size_t>(coreBudget()));
    std::ranges::generate(threads, [&] { return std::jthread(work); });
    threads.clear();
    throwIfStopped(stop);
    return failures;
}

} // namespace

TrainingData loadTrainingData(const ImageList& list, const Preprocessing& preprocessing,
                              const std::stop_token& stop) {
    TrainingData data{.images = {.size = preprocessing.size}, .leftOut = list.unreadable};
    TrainingImages& images = data.images;
    const std::size_t bytes = images.bytesPerImage();
    if (list.size() * bytes > mostGibibytes << 30) {
        throw InputError("Training keeps its images in memory, and these would take more than the limit of " +
                         std::to_string(mostGibibytes) + " GiB. Use fewer images or a smaller size.");
    }
    images.pixels.resize(list.size() * bytes);
    const std::vector<std::string> failures = decodeAll(list, preprocessing, images, stop);

    std::vector<bool> classHasImages(list.folders.size());
    for (std::size_t index = 0; index < list.size(); ++index) {
        if (!failures[index].empty()) {
            data.leftOut.push_back({list.paths[index], failures[index]});
            continue;
        }
        std::memmove(&images.pixels[images.labels.size() * bytes], &images.pixels[index * bytes], bytes);
        images.labels.push_back(list.folderOf[index]);
        classHasImages[static_cast<std::size_t>(list.folderOf[index])] = true;
    }
    images.pixels.resize(images.labels.size() * bytes);
    for (std::size_t folder = 0; folder < list.folders.size(); ++folder) {
        if (!classHasImages[folder]) {
            throw InputError("No image of the class " + list.folders[folder] +
                             " can be read. Mend or remove its folder.");
        }
    }
    return data;
}

Preprocessing normalisingFor(const TrainingImages& images, Preprocessing preprocessing) {
    const auto rounded = [](double value) { return std::round(value * 1e4) / 1e4; };
    const auto count = static_cast<double>(images.labels.size() * images.size.area());
    for (std::size_t channel = 0; channel < Picture::channels; ++channel) {
        std::uint64_t sum = 0;
        std::uint64_t squares = 0;
        for (std::size_t at = channel; at < images.pixels.size(); at += Picture::channels) {
            const std::uint64_t level = images.pixels[at];
            sum += level;
            squares += level * level;
        }
        const double mean = static_cast<double>(sum) / count;
        // A channel that never varies is left at one grey level's spread.
        const double variance = std::max(static_cast<double>(squares) / count - mean * mean, 1.0);
        preprocessing.mean.at(channel) = rounded(mean / 255);
        preprocessing.std.at(channel) = rounded(std::sqrt(variance) / 255);
    }
    return preprocessing;
}

} // namespace oodscope
