#include "core/review_text.h"

#include <cmath>
#include <format>
#include <set>

namespace oodscope {
namespace {

std::string roundedText(double count) {
    return groupedText(static_cast<std::size_t>(std::llround(count)));
}

std::string foreignRemark(const SetView& set, const SetReview& review) {
    std::string text = std::format("{}: {} of {} are flagged", set.name, groupedText(review.found.front()),
                                   groupedText(set.counts.scored));
    text += review.foreignByChance ? ", and chance would flag " + roundedText(*review.foreignByChance) + "."
                                   : ".";
    if (review.differentFlagged != review.found.front()) {
        text += std::format(" Counting copies once, it is {} of {}.", groupedText(review.differentFlagged),
                            groupedText(review.different));
    }
    if (const auto& share = review.foreignShare; share && share->isBeyondChance()) {
        text += std::format(" Low scores are in excess: at least {:.1f} % of the set is foreign, and the "
                            "best guess is {:.1f} %.",
                            std::floor(1000 * share->atLeast) / 10, 100 * share->estimate);
    } else if (share) {
        text += " No excess of foreign images shows.";
    }
    return text;
}

std::string thinRemark(const SetView& set, const SetAudit& audit) {
    constexpr std::size_t mostNamed = 6;
    std::string text = set.name + ":";
    for (const auto& [name, images] :
         std::span(audit.thinClasses).first(std::min(mostNamed, audit.thinClasses.size()))) {
        text += std::format(" {} has {},", name, images);
    }
    if (audit.thinClasses.size() > mostNamed) {
        text += std::format(" and {} more are thin,", audit.thinClasses.size() - mostNamed);
    }
    text.back() = '.';
    return text;
}

bool hasClasses(const SetView& set) {
    return set.fileLabels || set.images->folders.size() > 1;
}

std::size_t groupsWith(const Review& review, Finding finding, std::optional<SetId> scope) {
    return static_cast<std::size_t>(
        std::ranges::count_if(review.audit->groups, [&](const DuplicateGroup& group) {
            return std::ranges::any_of(group.images, [&](ImageRef image) {
                return scope.value_or(image.set) == image.set &&
                       review.audit->sets.at(image.set).findings[image.index].has(finding);
            });
        }));
}

std::string otherSetsOf(const Review& review, const DuplicateGroup& group, SetId own) {
    std::set<SetId> others;
    for (const ImageRef image : group.images) {
        others.insert(image.set);
    }
    others.erase(own);
    std::string names;
    for (const SetId other : others) {
        names += (names.empty() ? "" : ", ") + review.snapshot->find(other)->name;
    }
    return names;
}

} // namespace

std::string groupedText(std::size_t count) {
    return count < 1000 ? std::to_string(count)
                        : std::format("{},{:03}", groupedText(count / 1000), count % 1000);
}

bool wasChecked(const Review& review, Finding finding, std::optional<SetId> scope) {
    return std::ranges::any_of(review.setsIn(scope), [&](const SetView* set) {
        switch (finding) {
        case Finding::Foreign:
            return review.threshold && set->role == Role::Audit;
        case Finding::Isolated:
            return isAudited(*set) && review.audit->isolationNote.empty();
        case Finding::LabelError:
            return review.audit->sets.at(set->id).areLabelsChecked;
        case Finding::Leak:
            return review.snapshot->sets.size() > 1;
        case Finding::ThinClass:
            return isAudited(*set) && hasClasses(*set);
        default:
            return isAudited(*set);
        }
    });
}

std::string asideOn(const Review& review, Finding finding, std::optional<SetId> scope) {
    if (!wasChecked(review, finding, scope)) {
        return "not checked";
    }
    double byChance = 0;
    std::size_t thin = 0;
    for (const SetView* set : review.setsIn(scope)) {
        byChance += review.sets.at(set->id).foreignByChance.value_or(0);
        thin += review.audit->sets.at(set->id).thinClasses.size();
    }
    if (finding == Finding::Foreign && byChance > 0) {
        return roundedText(byChance) + " by chance";
    }
    if (finding == Finding::ThinClass && thin > 0) {
        return groupedText(thin) + (thin == 1 ? " class" : " classes");
    }
    const bool isGrouped = finding == Finding::Duplicate || finding == Finding::Leak;
    const std::size_t groups = isGrouped ? groupsWith(review, finding, scope) : 0;
    return groups == 0 ? "" : groupedText(groups) + (groups == 1 ? " group" : " groups");
}

std::vector<std::string> remarksOn(const Review& review, Finding finding, std::optional<SetId> scope) {
    std::vector<std::string> remarks;
    const bool isChecked = wasChecked(review, finding, scope);
    if (finding == Finding::Foreign && !isChecked) {
        return {"They are counted in an audit set, against a threshold from an id set. Without both, see the "
                "isolated images."};
    }
    if (finding == Finding::Isolated && !review.audit->isolationNote.empty()) {
        return {review.audit->isolationNote};
    }
    if (finding == Finding::Isolated && review.count(finding, scope) > 0) {
        return {"These lie far from all other images, the farthest first. A few in a hundred do so in a "
                "clean set too, so look before you drop them."};
    }
    if (finding == Finding::Leak && !isChecked) {
        return {"Add a second set to look for copies in both."};
    }
    for (const SetView* set : review.setsIn(scope)) {
        const SetAudit& audit = review.audit->sets.at(set->id);
        if (finding == Finding::Foreign && set->role == Role::Audit) {
            remarks.push_back(foreignRemark(*set, review.sets.at(set->id)));
        } else if (finding == Finding::LabelError && isAudited(*set)) {
            const auto [fewest, most] = audit.expectedLabelErrors;
            const std::string range =
                roundedText(fewest) +
                (roundedText(most) == roundedText(fewest) ? "" : " to " + roundedText(most));
            const std::string estimate =
                !audit.areLabelsChecked ? ""
                : most < 1.5            ? " No label stands out from the model's own mistakes."
                             : " Weighing each by its doubt, about " + range + " labels are wrong.";
            remarks.push_back(set->name + ":" + estimate +
                              (audit.labelNote.empty() ? "" : " " + audit.labelNote));
        } else if (finding == Finding::ThinClass && !audit.thinClasses.empty()) {
            remarks.push_back(thinRemark(*set, audit));
        } else if (finding == Finding::Duplicate && audit.unmeasured > 0) {
            remarks.push_back(
                std::format("{}: {} files changed or went after they were scored, and were not checked.",
                            set->name, groupedText(audit.unmeasured)));
        }
    }
    return remarks;
}

std::string remarkOnStrayMarks(const Review& review) {
    return review.strayMarks == 0
               ? ""
               : "Marks on files that are not among these images: " + groupedText(review.strayMarks) +
                     ". They stay in the workspace.";
}

std::string reasonFor(const Review& review, Finding finding, const SetView& set, std::size_t index) {
    if (finding == Finding::Foreign) {
        return "below the threshold";
    }
    const SetAudit& audit = review.audit->sets.at(set.id);
    switch (finding) {
    case Finding::Isolated:
        return std::format("{:.1f} deviations out", audit.isolation[index]);
    case Finding::LabelError:
        return "likely " + (*review.snapshot->classNames)[audit.suggested[index]];
    case Finding::Duplicate: {
        const DuplicateGroup& group = review.audit->groups[audit.group[index]];
        const bool isDisputed = std::ranges::any_of(group.images, [&](ImageRef other) {
            return other.set == set.id && givenNameOf(*review.snapshot, set, other.index) !=
                                              givenNameOf(*review.snapshot, set, index);
        });
        return std::format("group {}: {} {} copies{}", audit.group[index] + 1, group.images.size(),
                           group.isExact ? "exact" : "near", isDisputed ? ", whose labels differ" : "");
    }
    case Finding::Leak:
        return "also in " + otherSetsOf(review, review.audit->groups[audit.group[index]], set.id);
    case Finding::Blurred:
        return std::format("edges {:.1f} px wide", audit.edgeWidth[index]);
    case Finding::OddSize:
        return std::format("{} × {}", audit.size[index].width, audit.size[index].height);
    default:
        return {};
    }
}

} // namespace oodscope
