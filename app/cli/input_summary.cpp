#include "app/cli/input_summary.h"

#include "app/cli/table.h"
#include "pipeline/set_relations.h"

#include <format>

namespace oodscope {
namespace {

void printShortTable(std::ostream& stream, std::vector<TableRow> rows, std::size_t textColumns) {
    constexpr std::size_t mostRows = 21;
    const std::size_t leftOut = rows.size() - std::min(rows.size(), mostRows);
    rows.resize(rows.size() - leftOut);
    printTable(stream, std::move(rows), textColumns);
    if (leftOut > 0) {
        stream << "And " << leftOut << " more, which --json lists.\n";
    }
}

void printOffer(std::ostream& stream, const Snapshot& snapshot, const LabelOffer& offer) {
    std::vector<TableRow> rows{{"Label", "Class", "Output"}};
    for (const auto& [label, index] : offer.classOfLabel) {
        rows.push_back({label, snapshot.classNames->at(index), std::to_string(index)});
    }
    printShortTable(stream, std::move(rows), 2);
}

double flaggedShareOf(const FolderGroup& group) {
    return static_cast<double>(group.flagged) / static_cast<double>(group.scored);
}

} // namespace

void printFolderGroups(std::ostream& stream, const Findings& findings) {
    for (std::size_t index = 0; findings.threshold && index < findings.sets.size(); ++index) {
        const SetView& set = findings.snapshot->sets[index];
        std::vector<FolderGroup> groups = findings.sets[index].folders;
        if (groups.size() < 2 || set.role == Role::Fit || set.role == Role::Ood) {
            continue;
        }
        std::ranges::stable_sort(groups, std::greater(), flaggedShareOf);
        std::vector<TableRow> rows{{"Sub-folder of " + set.name, "Scored", "Flagged", "Share"}};
        for (const FolderGroup& group : groups) {
            rows.push_back({group.name, std::to_string(group.scored), std::to_string(group.flagged),
                            percent(flaggedShareOf(group))});
        }
        printShortTable(stream << '\n', std::move(rows), 1);
    }
}

void printMapping(std::ostream& stream, const Findings& findings) {
    const Snapshot& snapshot = *findings.snapshot;
    if (findings.acceptedOffer) {
        stream << "\nThe labels follow this mapping, as --accept-mapping asked.\n";
        printOffer(stream, snapshot, *findings.acceptedOffer);
    }
    if (const auto& offer = snapshot.labelOffer) {
        stream << '\n'
               << printable(
                      std::format("The labels of {} seem to stand for these classes, which would give an "
                                  "accuracy of {}.",
                                  snapshot.find(offer->set)->name, percent(offer->accuracy)))
               << "\nThe figures above do not use them. If they are right, add --accept-mapping.\n";
        printOffer(stream, snapshot, *offer);
    }
}

void printOverlaps(std::ostream& stream, const Findings& findings) {
    stream << (findings.overlaps.empty() ? "" : "\n");
    for (const SetOverlap& overlap : findings.overlaps) {
        stream << "Warning: " << printable(describeOverlap(*findings.snapshot, overlap)) << '\n';
    }
}

} // namespace oodscope
