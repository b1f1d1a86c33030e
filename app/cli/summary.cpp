#include "app/cli/summary.h"

#include "app/cli/table.h"
#include "pipeline/selection.h"
#include "pipeline/threshold.h"

#include <cmath>
#include <format>

namespace oodscope {
namespace {

std::string percent(double rate) {
    return std::format("{:.2f} %", 100 * rate);
}

void printSets(std::ostream& stream, const Snapshot& snapshot, const Report& report) {
    std::vector<TableRow> rows{{"Set", "Role", "Found", "Scored", "Failed", "Skipped"}};
    if (report.verdicts) {
        rows.front().insert(rows.front().end(), {"Flagged", "By chance"});
    }
    for (std::size_t index = 0; index < snapshot.sets.size(); ++index) {
        const SetView& set = snapshot.sets[index];
        TableRow& row = rows.emplace_back(TableRow{set.name, std::string(nameOf(set.role))});
        for (const std::size_t count :
             {set.counts.found, set.counts.scored, set.counts.failed, set.counts.skipped}) {
            row.push_back(std::to_string(count));
        }
        if (report.verdicts) {
            const SetVerdicts& verdicts = report.verdicts->sets[index];
            row.push_back(std::to_string(verdicts.flagged));
            row.push_back(verdicts.expectedByChance ? std::format("{:.0f}", *verdicts.expectedByChance)
                                                    : "-");
        }
    }
    printTable(stream << '\n', rows, 2);
}

void printThreshold(std::ostream& stream, const Snapshot& snapshot, const Report& report, double keep) {
    stream << '\n';
    if (report.threshold) {
        stream << std::format("Accept when {} >= {:.6g}", snapshot.scores[snapshot.activeScore].id,
                              *report.threshold);
        if (snapshot.scores[snapshot.activeScore].isLogOdds) {
            stream << std::format(" in log-odds (a probability of {:.6g})",
                                  1 / (1 + std::exp(-*report.threshold)));
        }
        stream << (report.verdicts->idKept
                       ? ", which keeps " + percent(*report.verdicts->idKept) + " of the ID images.\n"
                       : ".\n");
    } else if (snapshot.idScores->empty()) {
        stream
            << "For a threshold, add in-distribution images that the model was not trained on, with --id.\n";
    } else {
        stream << std::format("A threshold that keeps {} needs at least {} ID images, and there are {}.\n",
                              percent(keep), idImagesNeededToKeep(keep), snapshot.idScores->size());
    }
}

void printCalibration(std::ostream& stream, const Snapshot& snapshot) {
    std::vector<TableRow> rows{{"Set", "Labelled", "Accuracy", "ECE", "Noise floor", "NLL", "Brier"}};
    for (const SetView& set : snapshot.sets) {
        if (const auto& figures = set.calibration) {
            rows.push_back({set.name, std::to_string(figures->count), percent(figures->accuracy),
                            percent(figures->ece), percent(figures->eceNoiseFloor),
                            std::format("{:.4f}", figures->nll), std::format("{:.4f}", figures->brier)});
        }
    }
    if (rows.size() > 1) {
        printTable(stream << '\n', rows, 1);
    }
}

void printDetection(std::ostream& stream, const Snapshot& snapshot, const Report& report) {
    std::vector<TableRow> rows{
        {"Score", "Outliers", "AUROC", "TNR@TPR95", "FPR95 (OOD positive)", "AUPR-in", "AUPR-out"}};
    for (const auto& [score, outliers, figures] : report.detection) {
        rows.push_back({snapshot.scores[score].id, snapshot.find(outliers)->name, percent(figures.auroc),
                        percent(figures.tnrAtTpr95), percent(figures.fpr95OodPositive),
                        percent(figures.auprIn), percent(figures.auprOut)});
    }
    if (rows.size() > 1) {
        printTable(stream << '\n', rows, 2);
    } else if (!snapshot.idScores->empty()) {
        stream << "\nFor AUROC and TNR@TPR95, add known outliers with --ood.\n";
    }
}

void printLeastFamiliar(std::ostream& stream, const Snapshot& snapshot, const SetView& set) {
    constexpr std::size_t shown = 5;
    std::vector<ImageRef> images = selectImages(snapshot, {.set = set.id}, {}, std::nullopt);
    images.resize(std::min(images.size(), shown));
    std::vector<TableRow> rows{{"Least familiar in " + set.name, "Predicted", "Confidence",
                                snapshot.scores[snapshot.activeScore].id}};
    for (const auto& [id, index] : images) {
        const SetColumns& columns = *set.columns;
        rows.push_back({set.images->paths[index],
                        (*snapshot.classNames)[static_cast<std::size_t>(columns.predicted[index])],
                        percent(columns.confidence[index]),
                        std::format("{:.4f}", columns.scores[snapshot.activeScore][index])});
    }
    if (rows.size() > 1) {
        printTable(stream << '\n', rows, 2);
    }
}

std::vector<TableRow> modelRows(const ModelInfo& model) {
    const bool derived = model.decomposition == Decomposition::Derived;
    std::vector<TableRow> rows{{"Model", std::format("{}: {}, {} classes, on {}", model.name,
                                                     model.architecture, model.layout.classes, model.device)},
                               {"Head", model.head + (derived ? "; h and g are derived, not trained" : "")},
                               {"Input", describe(model.preprocessing)}};
    if (model.preprocessingOrigin == PreprocessingOrigin::Guessed) {
        rows.push_back({"Note", "The preprocessing is a guess. State it with --size, --mean and --std."});
    }
    for (const std::string& note : model.notes) {
        rows.push_back({"Note", note});
    }
    return rows;
}

} // namespace

void printModel(std::ostream& stream, const Snapshot& snapshot) {
    printTable(stream, modelRows(*snapshot.model), 2);
}

void printModelDetails(std::ostream& stream, const Snapshot& snapshot) {
    const ModelInfo& model = *snapshot.model;
    std::string scores;
    for (const ScoreInfo& score : snapshot.scores) {
        scores += score.unavailable.empty() ? score.id + " " : "";
    }
    constexpr std::size_t namesShown = 10;
    std::string classes;
    for (std::size_t index = 0; index < std::min(namesShown, model.layout.classes); ++index) {
        classes += (index > 0 ? ", " : "") + (*snapshot.classNames)[index];
    }
    std::vector<TableRow> rows = modelRows(model);
    rows.insert(rows.end(), {{"Format", model.format},
                             {"Parameters", std::to_string(model.parameters)},
                             {"Features", model.layout.features > 0 ? std::to_string(model.layout.features)
                                                                    : "not found"},
                             {"Classes", classes + (model.layout.classes > namesShown ? ", ..." : "")},
                             {"Scores", scores},
                             {"Hash", model.hash}});
    printTable(stream, rows, 2);
}

void printResults(std::ostream& stream, const Snapshot& snapshot, const Report& report, double keep) {
    printSets(stream, snapshot, report);
    for (const SetView& set : snapshot.sets) {
        for (const std::string& note : set.notes) {
            stream << printable(set.name + ": " + note) << '\n';
        }
        printProblems(stream, set.name, *set.failures);
    }
    printThreshold(stream, snapshot, report, keep);
    printCalibration(stream, snapshot);
    printDetection(stream, snapshot, report);
    for (const SetView& set : snapshot.sets) {
        if (set.role == Role::Audit) {
            printLeastFamiliar(stream, snapshot, set);
        }
    }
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
