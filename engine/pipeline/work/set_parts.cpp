#include "pipeline/work/set_parts.h"

#include "core/error.h"
#include "formats/hash.h"

#include <cmath>
#include <numeric>

namespace oodscope {

ImageMask fitPartOf(const ImageList& list, std::span<const std::int32_t> labels, const FitSplit& split) {
    if (!(split.fitShare > 0 && split.fitShare < 1)) {
        throw InputError("The share for fitting must lie between 0 and 1.");
    }
    std::vector<std::tuple<std::int32_t, Digest, std::size_t>> order;
    order.reserve(list.size());
    for (std::size_t index = 0; index < list.size(); ++index) {
        const std::string text = std::to_string(split.seed) + "\n" + list.paths[index];
        order.emplace_back(labels[index], digestOf(std::as_bytes(std::span(text))), index);
    }
    std::ranges::sort(order);
    // Taking evenly spaced images along that order gives each label its share, to within one image.
    const auto takenBefore = [&](std::size_t place) {
        return std::llround(static_cast<double>(place) * split.fitShare);
    };
    ImageMask mask(list.size());
    for (std::size_t place = 0; place < order.size(); ++place) {
        mask[std::get<2>(order[place])] = takenBefore(place + 1) > takenBefore(place);
    }
    if (const auto taken = takenBefore(list.size()); taken == 0 || taken == std::ssize(mask)) {
        throw InputError("There are too few images to split at that share.");
    }
    return mask;
}

ImageMask inFolders(const ImageList& list, const std::vector<std::string>& folders) {
    std::vector<bool> isNamed;
    isNamed.reserve(list.folders.size());
    for (const std::string& folder : list.folders) {
        isNamed.push_back(std::ranges::find(folders, folder) != folders.end());
    }
    ImageMask mask(list.size());
    for (std::size_t index = 0; index < list.size(); ++index) {
        mask[index] = list.folderOf[index] != ImageList::noFolder && isNamed[list.folderOf[index]];
    }
    return mask;
}

ImageList partOf(const ImageList& list, const ImageMask& mask, bool side) {
    ImageList part{.root = list.root, .folders = list.folders, .formerRoot = list.formerRoot};
    for (std::size_t index = 0; index < list.size(); ++index) {
        if (mask[index] == side) {
            part.paths.push_back(list.paths[index]);
            part.stamps.push_back(list.stamps[index]);
            part.folderOf.push_back(list.folderOf[index]);
            if (!list.formerStamps.empty()) {
                part.formerStamps.push_back(list.formerStamps[index]);
            }
        }
    }
    if (!side) {
        part.skipped = list.skipped;
        part.unreadable = list.unreadable;
    }
    return part;
}

} // namespace oodscope
