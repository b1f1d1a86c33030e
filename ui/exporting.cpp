#include "ui/exporting.h"

#include "core/error.h"
#include "pipeline/export.h"
#include "pipeline/threshold_file.h"
#include "ui/common/wording.h"
#include "ui/opening/file_dialogs.h"
#include "ui/state/hints.h"
#include "ui/state/readings.h"

#include <QMainWindow>
#include <QStatusBar>
#include <QtConcurrentRun>

namespace oodscope {
namespace {

void write(Export what, const Snapshot& snapshot, const ThresholdGoal& goal,
           const std::filesystem::path& file) {
    if (what == Export::Threshold) {
        exportThreshold(snapshot, goal, file);
        return;
    }
    const ScoreInfo& chosen = snapshot.scores[snapshot.chosenScore];
    if (snapshot.activeScore != snapshot.chosenScore) {
        throw InputError(
            chosen.title +
            " is not worked out, so the verdicts would be another score's. Wait for it, or choose another.");
    }
    ExportChoices choices{.scores = availableScores(snapshot)};
    choices.goal = goal;
    (what == Export::Csv ? exportCsv : exportJson)(snapshot, choices, file);
}

void exportInBackground(QMainWindow* window, SharedState* state, Export what,
                        const std::filesystem::path& file) {
    const SnapshotPtr snapshot = state->snapshot();
    window->statusBar()->showMessage("Writing " + shownName(file));
    QtConcurrent::run([=, goal = state->setting().goal()] {
        try {
            write(what, *snapshot, goal, file);
            return std::optional<QString>();
        } catch (const std::exception& error) {
            return std::optional(shown(error.what()));
        }
    }).then(window, [=](const std::optional<QString>& problem) {
        if (problem) {
            window->statusBar()->clearMessage();
            state->warn("The export failed. " + *problem);
        } else {
            const bool partial = totalCounts(*snapshot).waiting > 0;
            const ScoreInfo& score = snapshot->scores[snapshot->activeScore];
            if (score.isProvisional) {
                state->warn("In " + shownName(file) + ", Auto is provisional. " + shown(score.note));
            }
            window->statusBar()->showMessage(
                "Wrote " + shownName(file) + (partial ? ", with only the images scored so far" : ""), 5000);
        }
    });
}

} // namespace

void askAndExport(QMainWindow* window, SharedState* state, Export what) {
    constexpr std::array<std::pair<const char*, const char*>, 3> dialogs{
        {{"Export as CSV", "scores.csv"},
         {"Export as JSON", "scores.json"},
         {"Export the threshold", "threshold.json"}}};
    const auto& [title, name] = dialogs.at(static_cast<std::size_t>(what));
    askWhereToSave(window, title, name,
                   [=](const auto& file) { exportInBackground(window, state, what, file); });
}

QString whyNoThresholdExport(const SharedState& state) {
    const Snapshot& snapshot = *state.snapshot();
    if (const std::string never = whyNeverExportable(snapshot.scores.at(snapshot.chosenScore));
        !never.empty()) {
        return shown(never);
    }
    const auto cut = state.threshold();
    if (!cut) {
        return hintForThreshold(snapshot, state.setting().choice());
    }
    const ThresholdGoal goal = state.setting().goal();
    return shown(whyNotExportable(snapshot, isQuickToChoose(goal) ? goal : FixedCut{*cut}));
}

} // namespace oodscope
