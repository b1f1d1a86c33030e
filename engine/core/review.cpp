#include "core/review.h"

#include "core/setup.h"

#include <cmath>

namespace oodscope {
namespace {

using Ranked = std::vector<std::pair<double, ImageRef>>;

std::vector<ImageRef> inOrder(Ranked ranked, std::size_t most) {
    std::ranges::sort(ranked);
    ranked.resize(std::min(ranked.size(), most));
    std::vector<ImageRef> images(ranked.size());
    std::ranges::transform(ranked, images.begin(), &Ranked::value_type::second);
    return images;
}

} // namespace

FindingSet Review::findingsOf(const SetView& set, std::size_t index) const {
    FindingSet findings = audit ? audit->sets.at(set.id).findings[index] : FindingSet();
    findings.add(Finding::Foreign, threshold && set.role == Role::Audit &&
                                       set.columns->scores[snapshot->activeScore][index] < *threshold);
    return findings;
}

bool Review::isKept(const SetView& set, std::size_t index) const {
    const Mark* mark = markOf(set, index);
    return mark == nullptr || mark->decision != Decision::Drop;
}

std::vector<const SetView*> Review::setsIn(std::optional<SetId> scope) const {
    std::vector<const SetView*> chosen;
    for (const SetView& set : snapshot->sets) {
        if (scope.value_or(set.id) == set.id) {
            chosen.push_back(&set);
        }
    }
    return chosen;
}

std::size_t Review::count(Finding finding, std::optional<SetId> scope) const {
    std::size_t images = 0;
    for (const SetView* set : setsIn(scope)) {
        images += sets.at(set->id).found[static_cast<std::size_t>(finding)];
    }
    return images;
}

std::vector<ImageRef> Review::imagesWith(Finding finding, std::optional<SetId> scope) const {
    const auto rankOf = [&](const SetView& set, std::uint32_t index) -> double {
        switch (finding) {
        case Finding::Foreign:
            return set.columns->scores[snapshot->activeScore][index];
        case Finding::Isolated:
            return -audit->sets.at(set.id).isolation[index];
        case Finding::LabelError:
            return audit->sets.at(set.id).labelQuality[index];
        case Finding::Duplicate:
        case Finding::Leak:
            return audit->sets.at(set.id).group[index];
        case Finding::Blurred:
            return -audit->sets.at(set.id).edgeWidth[index];
        default:
            return 0;
        }
    };
    Ranked ranked;
    for (const SetView* set : setsIn(scope)) {
        for (std::uint32_t index = 0; index < set->images->size(); ++index) {
            if (set->isScored(index) && findingsOf(*set, index).has(finding)) {
                ranked.emplace_back(rankOf(*set, index), ImageRef{set->id, index});
            }
        }
    }
    return inOrder(std::move(ranked), std::numeric_limits<std::size_t>::max());
}

std::vector<ImageRef> Review::mostDoubtful(std::size_t most, std::optional<SetId> scope) const {
    Ranked ranked;
    for (const SetView* set : setsIn(scope)) {
        for (std::uint32_t index = 0; const double quality : audit->sets.at(set->id).labelQuality) {
            if (!std::isnan(quality)) {
                ranked.emplace_back(quality, ImageRef{set->id, index});
            }
            ++index;
        }
    }
    return inOrder(std::move(ranked), most);
}

std::string labelNameOf(const Snapshot& snapshot, const SetView& set, std::int32_t classIndex) {
    const std::vector<std::int32_t>& classOfName =
        set.fileLabels ? snapshot.setup->writtenLabels.at(set.id).classOfName : set.classOfFolder;
    const auto name = std::ranges::find(classOfName, classIndex);
    return name == classOfName.end() ? (*snapshot.classNames)[classIndex]
                                     : labelNamesOf(snapshot, set)[name - classOfName.begin()];
}

const std::vector<std::string>& labelNamesOf(const Snapshot& snapshot, const SetView& set) {
    return set.fileLabels ? snapshot.setup->writtenLabels.at(set.id).names : set.images->folders;
}

std::int32_t givenNameOf(const Snapshot& snapshot, const SetView& set, std::size_t index) {
    return (set.fileLabels ? snapshot.setup->writtenLabels.at(set.id).nameOfImage
                           : set.images->folderOf)[index];
}

std::string givenLabelOf(const Snapshot& snapshot, const SetView& set, std::size_t index) {
    const std::int32_t name = givenNameOf(snapshot, set, index);
    return name == noLabel ? "" : labelNamesOf(snapshot, set)[name];
}

} // namespace oodscope
