#include "pipeline/set_relations.h"

#include "pipeline/work/overlaps.h"
#include "pipeline/work/set_parts.h"

#include <format>

namespace oodscope {
namespace {

std::string_view harmOf(Role one, Role other) {
    const auto [first, second] = std::minmax(one, other);
    if (first == Role::Fit && second == Role::Id) {
        return "ID images that were fitted on look too familiar, which flatters every figure.";
    }
    if (first == Role::Fit && second == Role::Ood) {
        return "Outliers that were fitted on look familiar, which spoils the detection figures.";
    }
    if (first == Role::Id && second == Role::Ood) {
        return "No score can tell an image from itself, which spoils the detection figures.";
    }
    return "They count in both.";
}

} // namespace

std::vector<SetOverlap> overlapsIn(const Snapshot& snapshot) {
    Overlaps overlaps;
    std::vector<SetOverlap> found;
    for (auto set = snapshot.sets.begin(); set != snapshot.sets.end(); ++set) {
        for (auto other = snapshot.sets.begin(); other != set; ++other) {
            if (const auto overlap = overlaps.between(*set, *other)) {
                found.push_back(*overlap);
            }
        }
    }
    return found;
}

std::string describeOverlap(const Snapshot& snapshot, const SetOverlap& overlap) {
    const SetView& set = *snapshot.find(overlap.set);
    const SetView& other = *snapshot.find(overlap.other);
    return std::format("{} {} of {} ({}) {} in {} ({}) too: {} is {} there. {}", overlap.images,
                       overlap.images == 1 ? "image" : "images", set.name, nameOf(set.role),
                       overlap.images == 1 ? "is" : "are", other.name, nameOf(other.role), overlap.example,
                       overlap.twin, harmOf(set.role, other.role));
}

std::vector<FolderGroup> groupByFolder(const Snapshot& snapshot, const SetView& set,
                                       std::optional<double> threshold) {
    std::vector<FolderGroup> groups;
    groups.reserve(set.images->folders.size());
    for (const std::string& folder : set.images->folders) {
        groups.push_back({folder});
    }
    for (std::size_t index = 0; index < set.images->size(); ++index) {
        const std::int32_t folder = set.images->folderOf[index];
        if (folder != ImageList::noFolder && set.isScored(index)) {
            ++groups[folder].scored;
            const bool isAccepted =
                !threshold || set.columns->scores[snapshot.activeScore][index] >= *threshold;
            groups[folder].flagged += isAccepted ? 0 : 1;
        }
    }
    std::erase_if(groups, [](const FolderGroup& group) { return group.scored == 0; });
    return groups;
}

PickedImages pickFolder(const SetView& set, const std::string& folder) {
    PickedImages picked{.title = "Sub-folder " + folder};
    const ImageMask mask = inFolders(*set.images, {folder});
    for (std::uint32_t index = 0; index < mask.size(); ++index) {
        if (mask[index]) {
            picked.images.push_back({set.id, index});
        }
    }
    return picked;
}

} // namespace oodscope
