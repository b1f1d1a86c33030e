#include "audit/copy_groups.h"

#include "audit/duplicates.h"

#include <algorithm>
#include <numeric>

namespace oodscope {

CopyGroups::CopyGroups(std::span<const ImageMeasures* const> images)
    : images_(images), towardsAnchor_(images.size()) {
    std::iota(towardsAnchor_.begin(), towardsAnchor_.end(), 0);
    next_ = towardsAnchor_;
}

std::uint32_t CopyGroups::anchorOf(std::uint32_t image) {
    while (towardsAnchor_[image] != image) {
        image = towardsAnchor_[image] = towardsAnchor_[towardsAnchor_[image]];
    }
    return image;
}

bool CopyGroups::mayJoin(std::uint32_t one, std::uint32_t other) {
    return anchorOf(one) != anchorOf(other) &&
           !differing_.contains(std::minmax({anchorOf(one), anchorOf(other)}));
}

void CopyGroups::join(std::uint32_t one, std::uint32_t other) {
    if (!mayJoin(one, other)) {
        return;
    }
    // The hash breaks ties, since it owes nothing to the files' names.
    const auto [lesser, anchor] =
        std::ranges::minmax({anchorOf(one), anchorOf(other)}, {}, [this](std::uint32_t image) {
            return std::pair(images_[image]->size.area(), images_[image]->pixelHash);
        });
    std::uint32_t member = lesser;
    do {
        if (!areNearCopies(*images_[member], *images_[anchor])) {
            differing_.insert(std::minmax({lesser, anchor}));
            return;
        }
        member = next_[member];
    } while (member != lesser);
    towardsAnchor_[lesser] = anchor;
    std::swap(next_[lesser], next_[anchor]);
}

std::vector<std::uint32_t> CopyGroups::firsts() {
    const auto count = static_cast<std::uint32_t>(images_.size());
    std::vector<std::uint32_t> firstOfAnchor(count, count);
    std::vector<std::uint32_t> firsts(count);
    for (std::uint32_t image = 0; image < count; ++image) {
        std::uint32_t& first = firstOfAnchor[anchorOf(image)];
        firsts[image] = first = std::min(first, image);
    }
    return firsts;
}

} // namespace oodscope
