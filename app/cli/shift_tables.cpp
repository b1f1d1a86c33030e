#include "app/cli/shift_tables.h"

#include "app/cli/table.h"

#include <format>

namespace oodscope {
namespace {

void printMeans(std::ostream& stream, const ShiftFindings& findings) {

    std::vector<TableRow> rows{{"Severity", findings.mixed ? "Precision" : "Accuracy", "Confidence",
                                findings.mixed ? "D-ECE" : "ECE", "Floor", "Rejected", "Right if accepted"}};
    std::vector<ShiftFigures> means(findings.mean.begin(), findings.mean.end());
    if (findings.mixed) {
        rows.front().insert(rows.front().end(), {"Boxes", "AP"});
        means.push_back(*findings.mixed);
    }
    for (const auto& [set, auroc] : findings.mean.front().aurocs) {
        rows.front().push_back("AUROC " + findings.snapshot->find(set)->name);
    }
    for (const ShiftFigures& mean : means) {
        TableRow row{rows.size() == 1                     ? "clean"
                     : rows.size() > findings.mean.size() ? "random"
                                                          : std::to_string(rows.size() - 1),
                     percent(mean.accuracy),
                     percent(mean.confidence),
                     fourPlaces(mean.ece),
                     fourPlaces(mean.eceNoiseFloor),
                     percent(mean.rejected),
                     percent(mean.acceptedAccuracy)};
        if (findings.mixed) {
            row.insert(row.end(), {mean.keptBoxes ? std::format("{:.0f}", *mean.keptBoxes) : "-",
                                   percent(mean.averagePrecision)});
        }
        for (const auto& [set, auroc] : mean.aurocs) {
            row.push_back(percent(auroc));
        }
        rows.push_back(std::move(row));
    }
    printTable(stream, std::move(rows), 1);
}

void printKinds(std::ostream& stream, const ShiftFindings& findings, const char* title,
                std::optional<double> ShiftFigures::* figure) {
    if (findings.kinds.empty() || !(findings.mean.front().*figure)) {
        return;
    }
    std::vector<TableRow> rows{{title, "1", "2", "3", "4", "5"}};
    for (const auto& [kind, severities] : findings.kinds) {
        rows.push_back({std::string(nameOf(kind))});
        for (const ShiftFigures& figures : std::span(severities).subspan(1)) {
            rows.back().push_back(percent(figures.*figure));
        }
    }
    stream << '\n';
    printTable(stream, std::move(rows), 1);
}

} // namespace

void printShift(std::ostream& stream, const ShiftFindings& findings) {
    const Snapshot& snapshot = *findings.snapshot;
    stream << printable(
                  std::format("{} on {} images of {}, by {}. {}:", snapshot.model->name, findings.images,
                              snapshot.find(findings.set)->name, snapshot.scores[snapshot.activeScore].id,
                              findings.mixed ? "Each image meets one kind"
                                             : std::format("The mean over {} kinds", findings.kinds.size())))
           << "\n\n";
    printMeans(stream, findings);
    for (const auto& [set, rejected] : findings.outliersRejected) {
        stream << std::format("The same threshold rejects {} of {}.\n", percent(rejected),
                              printable(snapshot.find(set)->name));
    }
    printKinds(stream, findings, "Accuracy", &ShiftFigures::accuracy);
    printKinds(stream, findings, "Rejected", &ShiftFigures::rejected);
    std::vector<std::string> notes = snapshot.find(findings.set)->notes;
    notes.insert(notes.end(), findings.notes.begin(), findings.notes.end());
    for (const std::string& note : notes) {
        stream << '\n' << printable(note) << '\n';
    }
}

} // namespace oodscope
