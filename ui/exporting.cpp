#include "ui/exporting.h"

#include "core/error.h"
#include "pipeline/audit_export.h"
#include "pipeline/boxes/box_export.h"
#include "pipeline/export.h"
#include "pipeline/input_guard.h"
#include "pipeline/threshold_file.h"
#include "ui/common/wording.h"
#include "ui/opening/file_dialogs.h"
#include "ui/state/audit_state.h"
#include "ui/state/hints.h"
#include "ui/state/readings.h"
#include "ui/state/workspace_state.h"

#include <QMainWindow>
#include <QStatusBar>
#include <QtConcurrentRun>

namespace oodscope {
namespace {

struct ExportKind {
    const char* title;
    const char* suggestedName;
};

/// In the order of Export.
constexpr std::array<ExportKind, 8> kinds{{{"Images as CSV", "scores.csv"},
                                           {"Figures as JSON", "scores.json"},
                                           {"The threshold", "threshold.json"},
                                           {"Audit report", "audit.html"},
                                           {"List of kept files", "kept.txt"},
                                           {"Cleaned copy in a new folder", "cleaned"},
                                           {"Boxes as CSV", "boxes.csv"},
                                           {"Boxes as COCO results", "results.json"}}};

/// What the window shows, at the moment when an export is asked for.
struct Shown {
    SnapshotPtr snapshot;
    ThresholdGoal goal;
    std::shared_ptr<const Audit> audit;
    std::shared_ptr<const Marks> marks;
    std::stop_token stop;
};

void write(Export what, Shown shown, const std::filesystem::path& file) {
    const Snapshot& snapshot = *shown.snapshot;
    if (what == Export::Threshold) {
        exportThreshold(snapshot, shown.goal, file);
        return;
    }
    if (what == Export::Boxes || what == Export::CocoResults) {
        exportBoxes(shown.snapshot, file);
        return;
    }
    checkIsNoInput(snapshot, file);
    if (what == Export::Kept || what == Export::CleanCopy) {
        const Review review = reviewOf(shown.snapshot, nullptr, shown.marks, std::nullopt);
        what == Export::Kept ? exportKept(review, file) : exportCleanCopy(review, file, {shown.stop});
        return;
    }
    if (snapshot.activeScore != snapshot.chosenScore || wantsHead(snapshot) != snapshot.isHeadFitted) {
        throw InputError(
            (snapshot.activeScore != snapshot.chosenScore ? snapshot.scores[snapshot.chosenScore].title
                                                          : "The head") +
            " is not worked out, so the verdicts would be another score's. Wait for it, or choose another.");
    }
    if (what == Export::Report) {
        if (auditBasisOf(snapshot).empty()) {
            throw InputError("The report needs every image to be scored.");
        }
        shown.audit = auditOf(snapshot, AuditDepth::ChecksAndMap, {shown.stop}, shown.audit.get());
    }
    ExportChoices choices{.scores = what == Export::Report ? std::vector<std::size_t>()
                                                           : availableScores(snapshot)};
    choices.goal = shown.goal;
    if (shown.audit || !shown.marks->empty()) {
        choices.review = std::make_shared<const Review>(
            reviewOf(shown.snapshot, shown.audit, shown.marks, chooseCut(snapshot, shown.goal).value()));
    }
    if (what == Export::Report) {
        exportReport(findingsOn(shown.snapshot, choices), file);
    } else {
        (what == Export::Csv ? exportCsv : exportJson)(snapshot, choices, file);
    }
}

void exportInBackground(QMainWindow* window, SharedState* state, Export what,
                        const std::filesystem::path& file) {
    const SnapshotPtr snapshot = state->snapshot();
    window->statusBar()->showMessage("Writing " + shownName(file));
    QtConcurrent::run([=, now = Shown{snapshot, state->setting().goal(), state->audit().audit(),
                                      state->workspace().marks(), state->audit().lifetime()}] {
        try {
            write(what, now, file);
            return std::optional<QString>();
        } catch (const std::exception& error) {
            return std::optional(shown(error.what()));
        }
    }).then(window, [=](const std::optional<QString>& problem) {
        if (problem) {
            window->statusBar()->clearMessage();
            state->warn("The export failed. " + *problem);
        } else {
            const bool partial = snapshot->model && totalCounts(*snapshot).waiting > 0;
            const ScoreInfo& score = snapshot->scores[snapshot->activeScore];
            if (score.isProvisional) {
                state->warn("In " + shownName(file) + ", Auto is provisional. " + shown(score.note));
            }
            const char* remark = what == Export::Threshold
                                     ? " and a .safetensors file beside it. Keep the two together."
                                 : partial ? ", with only the images scored so far"
                                           : "";
            window->statusBar()->showMessage("Wrote " + shownName(file) + remark, 8000);
        }
    });
}

} // namespace

QString titleOf(Export what) {
    return kinds.at(static_cast<std::size_t>(what)).title + QString("…");
}

void askAndExport(QMainWindow* window, SharedState* state, Export what) {
    const auto& [title, name] = kinds.at(static_cast<std::size_t>(what));
    askWhereToSave(window, QString("Export: ") + title, name,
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
