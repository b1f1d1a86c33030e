#include "pipeline/work/overlaps.h"

#include "pipeline/work/key_sort.h"

#include <format>

namespace oodscope {
namespace {

/// Those of `own`, copies included, that are in `other`. Both are sorted.
std::vector<ContentId> sharedContents(const std::vector<ContentId>& own,
                                      const std::vector<ContentId>& other) {
    std::vector<ContentId> shared;
    auto next = other.begin();
    for (const ContentId content : own) {
        next = std::find_if(next, other.end(), [content](ContentId any) { return any >= content; });
        if (next != other.end() && *next == content) {
            shared.push_back(content);
        }
    }
    return shared;
}

const std::string& pathOf(const SetView& set, ContentId content) {
    return set.images->paths.at(std::ranges::find(set.columns->content, content) -
                                set.columns->content.begin());
}

} // namespace

const std::vector<ContentId>& Overlaps::contentsOf(const SetView& set) {
    Contents& contents = contents_[set.id];
    if (contents.scored != set.counts.scored || contents.first != set.columns->content.front()) {
        contents = {set.counts.scored, set.columns->content.front()};
        for (std::size_t index = 0; index < set.images->size(); ++index) {
            if (set.isScored(index)) {
                contents.sorted.push_back(set.columns->content[index]);
            }
        }
        sortByKey(contents.sorted, [](ContentId content) { return static_cast<std::uint64_t>(content); });
    }
    return contents.sorted;
}

std::optional<SetOverlap> Overlaps::between(const SetView& set, const SetView& other) {
    if (set.counts.waiting > 0 || other.counts.waiting > 0) {
        return std::nullopt;
    }
    const std::vector<ContentId> shared = sharedContents(contentsOf(set), contentsOf(other));
    if (shared.empty()) {
        return std::nullopt;
    }
    return SetOverlap{set.id, other.id, shared.size(), pathOf(set, shared.front()),
                      pathOf(other, shared.front())};
}

void Overlaps::addNotes(std::vector<SetView>& sets) {
    std::erase_if(contents_, [&](const auto& known) {
        const auto set = std::ranges::find(sets, known.first, &SetView::id);
        return set == sets.end() || set->counts.waiting > 0;
    });
    for (SetView& set : sets) {
        for (const SetView& other : sets) {
            if (other.id == set.id) {
                continue;
            }
            if (const auto overlap = between(set, other)) {
                const bool isOne = overlap->images == 1;
                set.notes.push_back(std::format("{} of its images {} in {} too, and {} in both.",
                                                overlap->images, isOne ? "is" : "are", other.name,
                                                isOne ? "counts" : "count"));
            } else if (set.counts.waiting + other.counts.waiting > 0 && other.origin == SetOrigin::Folder &&
                       liesInside(set.images->root, other.images->root)) {
                set.notes.push_back("Its images are in " + other.name + " too, and count in both.");
            }
        }
    }
}

} // namespace oodscope
