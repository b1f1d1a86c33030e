#include "app/cli/head_tables.h"

#include "app/cli/table.h"
#include "core/head_study.h"

#include <format>

namespace oodscope {
namespace {

TableRow rowOf(std::string title, const HeadGroup& group, HeadReading reading, const Snapshot& snapshot) {
    TableRow row{std::move(title)};
    if (reading == HeadReading::Evidence) {
        const ClassBelief& most = group.beliefs.front();
        row.push_back(std::format("{} ({:.2f})", snapshot.classNames->at(most.classIndex), most.belief));
    }
    row.push_back(std::to_string(group.images.size()));
    for (const Spread& spread : group.numbers) {
        row.push_back(std::format("{:.3f} ({:.3f} to {:.3f})", spread.median, spread.low, spread.high));
    }
    if (reading == HeadReading::Placeholder) {
        row.push_back(
            percent(static_cast<double>(group.calledUnknown) / static_cast<double>(group.images.size())));
    }
    return row;
}

void printGroups(std::ostream& stream, const HeadStudy& study, const Snapshot& snapshot) {
    constexpr std::size_t mostClasses = 12;
    TableRow headings{"Set and class"};
    if (study.reading == HeadReading::Evidence) {
        headings.emplace_back("Most believed (mean)");
    }
    headings.emplace_back("Images");
    for (const std::string_view key : keysOf(study.reading)) {
        headings.push_back(std::string(key) + ": median (5 to 95 %)");
    }
    if (study.reading == HeadReading::Placeholder) {
        headings.emplace_back("Called unknown");
    }
    std::vector<TableRow> rows{headings};
    bool isCutShort = false;
    for (const SetHeadStudy& set : study.sets) {
        const SetView& view = *snapshot.find(set.set);
        if (!snapshot.showsByDefault(view)) {
            continue;
        }
        const bool listsClasses = set.classes.size() <= mostClasses;
        isCutShort = isCutShort || !listsClasses;
        rows.push_back(rowOf(view.name + (listsClasses ? ", by " + std::string(nameOf(set.grouping)) : ""),
                             set.whole, study.reading, snapshot));
        for (const HeadGroup& group : std::span(set.classes).first(listsClasses ? set.classes.size() : 0)) {
            rows.push_back(rowOf("  " + group.name, group, study.reading, snapshot));
        }
    }
    if (rows.size() > 1) {
        printTable(stream << '\n', rows, study.reading == HeadReading::Evidence ? 2 : 1);
        stream << (isCutShort ? "--json has every class of every set.\n" : "");
    }
}

void printOpenSet(std::ostream& stream, const Findings& findings) {
    const Snapshot& snapshot = *findings.snapshot;
    if (findings.openSet.empty()) {
        stream << "For OSCR and macro-F1, give labelled images with --id and unknown classes with --ood.\n";
        return;
    }

    std::vector<TableRow> rows{{"Score", "Unknown classes", "Openness", "OSCR", "Macro-F1"}};
    for (const OpenSetFigures& row : findings.openSet) {
        rows.push_back({snapshot.scores[row.score].id, snapshot.find(row.outliers)->name,
                        percent(row.openness), percent(row.oscr), percent(row.macroF1)});
    }
    printTable(stream << '\n', rows, 2);
}

} // namespace

void printHead(std::ostream& stream, const Findings& findings) {
    const Snapshot& snapshot = *findings.snapshot;
    if (!findings.head || (findings.head->reading == HeadReading::Quotient &&
                           snapshot.model->decomposition != Decomposition::Trained)) {
        return;
    }
    printGroups(stream, *findings.head, snapshot);
    if (findings.head->reading == HeadReading::Placeholder) {
        printOpenSet(stream, findings);
    }
}

} // namespace oodscope
