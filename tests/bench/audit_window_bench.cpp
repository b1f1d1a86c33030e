// oodscope-audit-window-bench WORKSPACE
// Times the real window on a workspace: reopening it, each view, marks and the exports, each with the longest
// stall on the way. Its marks are undone again.
#include "tests/bench/window_timing.h"
#include "ui/audit/marking.h"
#include "ui/exporting.h"

#include <QFileDialog>
#include <QTemporaryDir>

namespace oodscope {
namespace {

void timeMarks(TimedWindow& window) {
    SharedState& state = window.state();
    window.time("one mark", [&] { markChosen(state, Mark{Decision::Drop}); });
    window.time("marking all", [&] {
        emit state.allImagesWanted();
        markChosen(state, Mark{Decision::Keep});
    });
    window.time("a finding", [&] { state.audit().show(Finding::Isolated); });
    window.time("undoing both", [&] {
        state.workspace().undo();
        state.workspace().undo();
    });
}

void timeExports(TimedWindow& window) {
    const QTemporaryDir folder;
    for (const auto& [what, name] : {std::pair{Export::Csv, "scores.csv"},
                                     {Export::Json, "scores.json"},
                                     {Export::Threshold, "threshold.json"},
                                     {Export::Report, "audit.html"}}) {
        const QString file = folder.filePath(name);
        askAndExport(&window, &window.state(), what);
        QFileDialog* dialog = window.findChildren<QFileDialog*>().back();
        window.time(
            std::string("exporting ") + name, [&] { emit dialog->fileSelected(file); },
            [&] { return QFile::exists(file); });
        dialog->close();
    }
}

void timeReview(const char* file) {
    TimedWindow window;
    SharedState& state = window.state();
    window.time(
        "reopening", [&] { state.workspace().open(file); },
        [&] { return !state.workspace().file().empty(); });
    std::printf("%zu images, %zu from the cache\n", state.snapshot()->progress.done,
                state.snapshot()->progress.fromCache);
    window.time("inspecting an image", [&] { state.select(ImageRef{state.snapshot()->sets.back().id, 0}); });
    for (const char* tab : {"Calibration", "h / g", "Lab"}) {
        window.time(std::string("the view ") + tab, [&] { window.showTab(tab); });
    }
    const auto hasReview = [&] { return state.audit().review() != nullptr; };
    window.time("the checks", [&] { window.showTab("Audit"); }, hasReview);
    window.time("the map", [&] { window.showTab("Map"); }, hasReview);
    timeMarks(window);
    timeExports(window);
    window.time(
        "comparing all scores", [&] { window.showTab("Compare"); },
        [&] { return std::ranges::any_of(state.snapshot()->scores, &ScoreInfo::isRequested); });
}

} // namespace
} // namespace oodscope

int main(int argc, char** argv) {
    QApplication application(argc, argv);
    if (argc != 2) {
        std::fputs("usage: oodscope-audit-window-bench WORKSPACE\n", stderr);
        return 2;
    }
    oodscope::installTheme(application);
    oodscope::timeReview(argv[1]);
    return 0;
}
