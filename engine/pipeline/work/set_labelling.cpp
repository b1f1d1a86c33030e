// Where the labels of a SetCollection come from: its sets' sub-folders, or a file.
#include "pipeline/work/set_collection.h"

namespace oodscope {

void SetCollection::useLabelFile(std::optional<LabelFile> file) {
    labelFile_ = std::move(file);
    matchedLists_.clear();
}

void SetCollection::matchLabelFile() {
    std::vector<SetView> views;
    MatchedLists lists;
    for (const SetResults& set : sets_) {
        const SetView& view = set.view();
        views.push_back({.role = view.role,
                         .origin = loose_.contains(view.id) ? SetOrigin::Folder : view.origin,
                         .images = view.images});
        lists.emplace_back(view.images, view.role == Role::Ood);
    }
    if (std::exchange(matchedLists_, lists) == lists) {
        return;
    }
    std::vector<ListedLabels> labels =
        labelFile_ ? matchRows(*labelFile_, views) : std::vector<ListedLabels>(sets_.size());
    for (std::size_t index = 0; index < sets_.size(); ++index) {
        sets_[index].setListedLabels(std::move(labels[index]));
    }
}

std::vector<LabelNames> SetCollection::labelNames() const {
    std::vector<LabelNames> names;
    names.reserve(sets_.size());
    for (const SetResults& set : sets_) {
        names.push_back({set.view().name, set.view().role, set.givenLabels().names, set.isLabelledByFile()});
        std::vector<bool> isUsed(names.back().names.size());
        for (const std::int32_t name : set.givenLabels().nameOfImage) {
            if (name != noLabel) {
                isUsed[name] = true;
            }
        }
        for (std::size_t name = 0; name < isUsed.size(); ++name) {
            if (!isUsed[name]) {
                names.back().unused.insert(name);
            }
        }
    }
    return names;
}

// A mapping holds for every set, so it must not move a label that a weightier set is content with.
std::optional<LabelOffer> SetCollection::labelOffer(std::size_t classCount) {
    std::map<std::string, std::int32_t> settled;
    const auto isSettledOtherwise = [&](const auto& entry) {
        const auto found = settled.find(entry.first);
        return found != settled.end() && found->second != entry.second;
    };
    for (const Role role : {Role::Id, Role::Fit, Role::Audit}) {
        for (SetResults& set : sets_) {
            const SetView& view = set.view();
            if (view.role != role || view.counts.waiting > 0) {
                continue;
            }
            const std::optional<LabelOffer>& offer = set.offer(classCount);
            if (offer && std::ranges::none_of(offer->classOfLabel, isSettledOtherwise)) {
                return offer;
            }
            const GivenLabels labels = set.givenLabels();
            for (std::size_t name = 0;
                 view.counts.scored >= enoughToJudgeLabels && name < labels.names.size(); ++name) {
                if (labels.classOfName[name] != noLabel) {
                    settled.emplace(labels.names[name], labels.classOfName[name]);
                }
            }
        }
    }
    return std::nullopt;
}

} // namespace oodscope
