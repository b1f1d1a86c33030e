#include "store/review_json.h"

#include "core/review_text.h"

namespace oodscope {
namespace {

OrderedJson placeOf(const SetView& set, std::size_t index) {
    return {{"set", set.name}, {"path", set.images->paths[index]}};
}

OrderedJson describeSet(const Review& review, const SetView& set) {
    const SetReview& counts = review.sets.at(set.id);
    const SetAudit& audit = review.audit->sets.at(set.id);
    OrderedJson json{{"name", set.name}};
    for (const FindingInfo& kind : allFindings) {
        json["counts"][kind.key] = wasChecked(review, kind.finding, set.id)
                                       ? OrderedJson(review.count(kind.finding, set.id))
                                       : OrderedJson();
    }
    json["counts"]["unreadable"] = set.counts.failed;
    json["foreign_by_chance"] = orNull(counts.foreignByChance);
    json["foreign_share"] = nullptr;
    if (const auto& share = counts.foreignShare) {
        json["foreign_share"] = {{"beyond_chance", share->isBeyondChance()},
                                 {"p_value", share->pValue},
                                 {"estimate", share->estimate},
                                 {"at_least", share->atLeast}};
    }
    json["expected_label_errors"] =
        audit.areLabelsChecked ? OrderedJson(audit.expectedLabelErrors) : OrderedJson();
    json["label_note"] = audit.labelNote;
    json["thin_classes"] = OrderedJson::array();
    for (const auto& [name, images] : audit.thinClasses) {
        json["thin_classes"].push_back({{"class", name}, {"images", images}});
    }
    json["unmeasured"] = audit.unmeasured;
    return json;
}

OrderedJson describeImage(const Review& review, const SetView& set, std::size_t index, FindingSet findings) {
    OrderedJson json = placeOf(set, index);
    for (const FindingInfo& kind : allFindings) {
        if (findings.has(kind.finding)) {
            json["findings"].push_back(kind.key);
        }
    }
    if (const SetAudit& audit = review.audit->sets.at(set.id); findings.has(Finding::LabelError)) {
        json["label"] = (*review.snapshot->classNames)[set.labelOf(index)];
        json["suggested_label"] = (*review.snapshot->classNames)[audit.suggested[index]];
        json["label_quality"] = audit.labelQuality[index];
    }
    return json;
}

} // namespace

OrderedJson describeIssues(const Review& review) {
    if (!review.audit) {
        return nullptr;
    }
    OrderedJson sets = OrderedJson::array();
    OrderedJson images = OrderedJson::array();
    for (const SetView& set : review.snapshot->sets) {
        sets.push_back(describeSet(review, set));
        for (std::size_t index = 0; index < set.images->size(); ++index) {
            if (const FindingSet findings =
                    set.isScored(index) ? review.findingsOf(set, index) : FindingSet();
                !findings.empty()) {
                images.push_back(describeImage(review, set, index, findings));
            }
        }
    }
    OrderedJson groups = OrderedJson::array();
    for (const DuplicateGroup& group : review.audit->groups) {
        OrderedJson json{{"group", groups.size() + 1}, {"exact", group.isExact}};
        for (const auto [set, index] : group.images) {
            json["images"].push_back(placeOf(*review.snapshot->find(set), index));
        }
        groups.push_back(std::move(json));
    }
    return {
        {"sets", std::move(sets)}, {"duplicate_groups", std::move(groups)}, {"images", std::move(images)}};
}

OrderedJson describeMarks(const Review& review) {
    OrderedJson marks = OrderedJson::array();
    for (const SetView& set : review.snapshot->sets) {
        for (std::size_t index = 0; index < set.images->size(); ++index) {
            if (const Mark* mark = review.markOf(set, index)) {
                OrderedJson json = placeOf(set, index);
                json["mark"] = decisionNames.at(static_cast<std::size_t>(mark->decision));
                json["new_label"] =
                    mark->decision == Decision::Relabel ? OrderedJson(mark->label) : OrderedJson();
                marks.push_back(std::move(json));
            }
        }
    }
    return marks;
}

} // namespace oodscope
