#include "pipeline/work/overlaps.h"

#include <format>

namespace oodscope {
namespace {

/// How many of `own`, copies included, are in `other`. Both are sorted.
std::size_t countShared(const std::vector<ContentId>& own, const std::vector<ContentId>& other) {
    std::size_t shared = 0;
    auto next = other.begin();
    for (const ContentId content : own) {
        next = std::find_if(next, other.end(), [content](ContentId any) { return any >= content; });
        shared += next != other.end() && *next == content ? 1 : 0;
    }
    return shared;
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
        std::ranges::sort(contents.sorted);
    }
    return contents.sorted;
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
            if (set.counts.waiting == 0 && other.counts.waiting == 0) {
                if (const std::size_t shared = countShared(contentsOf(set), contentsOf(other)); shared > 0) {
                    set.notes.push_back(std::format("{} of its images {} in {} too, and {} in both.", shared,
                                                    shared == 1 ? "is" : "are", other.name,
                                                    shared == 1 ? "counts" : "count"));
                }
            } else if (other.origin == SetOrigin::Folder &&
                       liesInside(set.images->root, other.images->root)) {
                set.notes.push_back("Its images are in " + other.name + " too, and count in both.");
            }
        }
    }
}

} // namespace oodscope
