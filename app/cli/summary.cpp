#include "app/cli/summary.h"

#include "app/cli/box_tables.h"
#include "app/cli/figure_tables.h"
#include "app/cli/head_tables.h"
#include "app/cli/input_summary.h"
#include "app/cli/model_summary.h"
#include "app/cli/table.h"
#include "core/box_row.h"
#include "pipeline/selection.h"
#include "pipeline/threshold.h"

#include <format>

namespace oodscope {
namespace {

void printSets(std::ostream& stream, const Findings& findings) {
    const Snapshot& snapshot = *findings.snapshot;
    std::vector<TableRow> rows{{"Set", "Role", "Origin", "Found", "Scored", "Failed", "Skipped"}};
    if (findings.threshold) {
        rows.front().insert(rows.front().end(), {"Flagged", "By chance"});
    }
    for (std::size_t index = 0; index < snapshot.sets.size(); ++index) {
        const SetView& set = snapshot.sets[index];
        TableRow& row = rows.emplace_back(
            TableRow{set.name, std::string(nameOf(set.role)), std::string(nameOf(set.origin))});
        for (const std::size_t count :
             {set.counts.found, set.counts.scored, set.counts.failed, set.counts.skipped}) {
            row.push_back(std::to_string(count));
        }
        if (const auto& verdicts = findings.sets[index].verdicts) {
            row.push_back(std::to_string(verdicts->flagged));
            row.push_back(verdicts->expectedByChance ? std::format("{:.0f}", *verdicts->expectedByChance)
                                                     : "-");
        }
    }
    printTable(stream << '\n', rows, 3);
    for (const SetView& set : snapshot.sets) {
        for (const std::string& note : set.notes) {
            stream << printable(set.name + ": " + note) << '\n';
        }
        printProblems(stream, set.name, *set.failures);
    }
}

std::string settingsOf(const ScoreInfo& score, const ScoreSettings& settings) {
    std::string text = score.kind == ScoreKind::Pooled ? "rtl_base " + settings.rtlBase + ", " : "";
    for (const ScoreParameter& parameter : scoreParameters) {
        if (std::ranges::find(score.parameters, parameter.key) != score.parameters.end()) {
            text += std::format("{} {}, ", parameter.key, settings.*parameter.value);
        }
    }
    return text.empty() ? "" : "With " + text.substr(0, text.size() - 2) + ". ";
}

void printScores(std::ostream& stream, const Findings& findings) {
    std::vector<TableRow> rows;
    for (const std::size_t index : findings.scores) {
        const ScoreInfo& score = findings.snapshot->scores[index];
        if (std::string text = settingsOf(score, findings.snapshot->scoreSettings) + score.note;
            !text.empty()) {
            rows.push_back({score.id, std::move(text)});
        }
    }
    for (const std::size_t index : findings.unavailable) {
        const ScoreInfo& score = findings.snapshot->scores[index];
        rows.push_back({score.id, "Not available. " + score.unavailable});
    }
    if (!rows.empty()) {
        printTable(stream << '\n', rows, 2);
    }
}

std::string ruleOf(const Findings& findings) {
    const ScoreInfo& score = findings.snapshot->scores[findings.snapshot->activeScore];
    std::string text = std::format("Accept when {} >= {:.6g}", score.id, *findings.threshold);
    if (score.isLogOdds) {
        text += std::format(" in log-odds (a probability of {:.6g})", probabilityOf(*findings.threshold));
    }
    return text;
}

void printThreshold(std::ostream& stream, const Findings& findings) {
    stream << '\n';
    if (!findings.threshold) {
        stream
            << (findings.snapshot->idScores->empty()
                    ? "For a threshold, add in-distribution images that the model was not trained on, with "
                      "--id."
                    : "There is no threshold. " + findings.remark)
            << '\n';
        return;
    }
    if (!std::holds_alternative<FixedCut>(*findings.goal)) {
        stream << "Goal: " << describeGoal(*findings.goal) << ".\n";
    }
    stream << ruleOf(findings)
           << (findings.idKept ? ", which keeps " + percent(*findings.idKept) + " of the ID images.\n"
                               : ".\n");
    if (!findings.remark.empty()) {
        stream << findings.remark << '\n';
    }
    printHeldOutRates(stream, findings);
}

void printLeastFamiliar(std::ostream& stream, const Snapshot& snapshot, const SetView& set) {
    constexpr std::size_t shown = 5;
    std::vector<ImageRef> images = selectImages(snapshot, {.set = set.id}, {}, std::nullopt);
    images.resize(std::min(images.size(), shown));
    const bool classifies = snapshot.model->layout.classes > 0;
    std::vector<TableRow> rows{{"Least familiar in " + set.name}};
    if (classifies) {
        rows.front().insert(rows.front().end(), {"Predicted", "Confidence"});
    }
    rows.front().push_back(snapshot.scores[snapshot.activeScore].id);
    const SetColumns& columns = *set.columns;
    for (const auto& [id, index] : images) {
        TableRow& row = rows.emplace_back(TableRow{set.images->paths[index]});
        if (classifies) {
            row.push_back((*snapshot.classNames)[static_cast<std::size_t>(columns.predicted[index])]);
            row.push_back(percent(columns.confidence[index]));
        }
        row.push_back(std::format("{:.4f}", columns.scores[snapshot.activeScore][index]));
    }
    if (rows.size() > 1) {
        printTable(stream << '\n', rows, classifies ? 2 : 1);
    }
}

void printOneModel(std::ostream& stream, const Findings& findings, std::string_view flagPrefix) {
    const Snapshot& snapshot = *findings.snapshot;
    printModel(stream, snapshot, flagPrefix);
    printSets(stream, findings);
    printScores(stream, findings);
    printThreshold(stream, findings);
    printCalibration(stream, findings);
    printDetection(stream, findings);
    printHead(stream, findings);
    for (const SetView& set : snapshot.sets) {
        if (set.role == Role::Audit) {
            printLeastFamiliar(stream, snapshot, set);
        }
    }
    printFolderGroups(stream, findings);
    printMapping(stream, findings);
}

} // namespace

void printFindings(std::ostream& stream, const Findings& findings) {
    printOneModel(stream, findings, "--");
    if (findings.against) {
        printOneModel(stream << "\nAgainst\n\n", *findings.against, "--against-");
        printSideBySide(stream, findings, *findings.against);
    }
    if (findings.boxes) {
        printBoxes(stream << '\n', *findings.boxes);
    }
    // Last, where it is still on screen when the run ends.
    printOverlaps(stream, findings);
}

void printApplication(std::ostream& stream, const Findings& findings) {
    const Snapshot& snapshot = *findings.snapshot;
    const SetView& set = snapshot.sets.front();
    const SetVerdicts& verdicts = *findings.sets.front().verdicts;
    printModel(stream, snapshot);
    printSets(stream, findings);
    stream << '\n'
           << ruleOf(findings) << ", as " << printable(snapshot.rule->name) << " says.\n"
           << std::format("Accepted {} and rejected {}", verdicts.scored - verdicts.flagged,
                          verdicts.flagged + set.counts.failed)
           << (set.counts.failed > 0 ? std::format(", of which {} failed.\n", set.counts.failed) : ".\n");
    if (!findings.idKept) {
        stream << "The file was made without ID images, so there is no rate to compare this with.\n";
    } else if (*findings.sets.front().isRejectedFarMoreThanId) {
        stream << std::format(
            "Warning: this folder is rejected far more often than ID was: {} against {}. It "
            "holds many outliers, or its images differ from those that set the cut.\n",
            percent(shareOf(verdicts.flagged, verdicts.scored).value), percent(1 - *findings.idKept));
    }
    printLeastFamiliar(stream, snapshot, set);
    printFolderGroups(stream, findings);
}

void printProblems(std::ostream& stream, const std::string& folder, const std::vector<Problem>& problems) {
    constexpr std::size_t shown = 10;
    for (const Problem& problem : std::span(problems).first(std::min(shown, problems.size()))) {
        stream << printable(std::format("{}: {} failed: {}", folder, problem.path, problem.reason)) << '\n';
    }
    if (problems.size() > shown) {
        stream << printable(std::format("{}: {} more failed", folder, problems.size() - shown)) << '\n';
    }
}

} // namespace oodscope
