#include "store/head_json.h"

namespace oodscope {
namespace {

OrderedJson describeGroup(OrderedJson json, const HeadGroup& group, HeadReading reading,
                          const Snapshot& snapshot) {
    json["images"] = group.images.size();
    for (std::size_t number = 0; number < group.numbers.size(); ++number) {
        const Spread& spread = group.numbers.at(number);
        json[keysOf(reading).at(number)] = {
            {"p5", spread.low}, {"median", spread.median}, {"p95", spread.high}};
    }
    if (reading == HeadReading::Placeholder) {
        json["called_unknown"] = group.calledUnknown;
    }
    for (const ClassBelief& belief : group.beliefs) {
        json["most_believed"].push_back(
            {{"class", snapshot.classNames->at(belief.classIndex)}, {"mean_belief", belief.belief}});
    }
    return json;
}

} // namespace

OrderedJson describeHead(const Findings& findings) {
    if (!findings.head) {
        return nullptr;
    }
    const Snapshot& snapshot = *findings.snapshot;
    const HeadReading reading = findings.head->reading;
    OrderedJson sets = OrderedJson::array();
    for (const SetHeadStudy& set : findings.head->sets) {
        OrderedJson json =
            describeGroup({{"set", snapshot.find(set.set)->name}}, set.whole, reading, snapshot);
        json["grouped_by"] = nameOf(set.grouping);
        for (const HeadGroup& group : set.classes) {
            json["classes"].push_back(describeGroup({{"name", group.name}}, group, reading, snapshot));
        }
        sets.push_back(std::move(json));
    }
    return sets;
}

OrderedJson describeOpenSet(const Findings& findings) {
    OrderedJson rows = OrderedJson::array();
    for (const OpenSetFigures& row : findings.openSet) {
        rows.push_back({{"score", findings.snapshot->scores[row.score].id},
                        {"ood_set", findings.snapshot->find(row.outliers)->name},
                        {"unknown_classes", row.unknownClasses},
                        {"openness", orNull(row.openness)},
                        {"oscr", row.oscr},
                        {"macro_f1", orNull(row.macroF1)}});
    }
    return rows;
}

} // namespace oodscope
