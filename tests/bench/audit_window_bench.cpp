// oodscope-audit-window-bench WORKSPACE
// Times the real window on a workspace: reopening it, the checks, the map, a finding, and marks, each with
// the longest stall on the way. Its marks are undone again.
#include "ui/audit/marking.h"
#include "ui/main_window.h"
#include "ui/state/audit_state.h"
#include "ui/state/workspace_state.h"
#include "ui/theme/theme.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QTabBar>
#include <QTimer>

#include <cstdio>

namespace oodscope {
namespace {

void timeUntil(const char* name, const std::function<void()>& start, const std::function<bool()>& isDone) {
    QElapsedTimer whole;
    QElapsedTimer sinceTick;
    whole.start();
    sinceTick.start();
    qint64 longestStall = 0;
    QEventLoop loop;
    QTimer ticks;
    QObject::connect(&ticks, &QTimer::timeout, [&] {
        longestStall = std::max(longestStall, sinceTick.restart());
        if (isDone()) {
            loop.quit();
        }
    });
    ticks.start(2);
    start();
    loop.exec();
    std::printf("%s: %lld ms; longest stall %lld ms\n", name, whole.elapsed(), longestStall);
}

void showTab(MainWindow& window, const QString& title) {
    auto* tabs = window.findChild<QTabBar*>("tabs");
    for (int tab = 0; tab < tabs->count(); ++tab) {
        if (tabs->tabText(tab) == title) {
            tabs->setCurrentIndex(tab);
        }
    }
}

void timeReview(MainWindow& window, const char* file) {
    SharedState& state = window.state();
    AuditState& audit = state.audit();
    WorkspaceState& workspace = state.workspace();
    timeUntil(
        "reopening", [&] { workspace.open(file); },
        [&] { return !workspace.file().empty() && state.snapshot()->progress.activity == Activity::Idle; });
    std::printf("%zu images, %zu from the cache\n", state.snapshot()->progress.done,
                state.snapshot()->progress.fromCache);
    const auto isAtRest = [&] { return audit.review() && !audit.isUpdating() && !workspace.isBusy(); };
    timeUntil("the checks", [&] { showTab(window, "Audit"); }, isAtRest);
    timeUntil("the map", [&] { showTab(window, "Map"); }, isAtRest);
    timeUntil(
        "one mark",
        [&] {
            state.select(ImageRef{state.snapshot()->sets.back().id, 0});
            markChosen(state, Mark{Decision::Drop});
        },
        [&] { return !workspace.isBusy(); });
    timeUntil(
        "marking all",
        [&] {
            emit state.allImagesWanted();
            markChosen(state, Mark{Decision::Keep});
        },
        isAtRest);
    timeUntil("a finding", [&] { audit.show(Finding::Isolated); }, isAtRest);
    timeUntil(
        "undoing both",
        [&] {
            workspace.undo();
            workspace.undo();
        },
        isAtRest);
}

} // namespace
} // namespace oodscope

int main(int argc, char** argv) {
    using namespace oodscope;
    QApplication application(argc, argv);
    if (argc != 2) {
        std::fputs("usage: oodscope-audit-window-bench WORKSPACE\n", stderr);
        return 2;
    }
    installTheme(application);
    MainWindow window;
    window.show();
    QApplication::processEvents();
    QObject::connect(&window.state(), &SharedState::warned,
                     [](const QString& warning) { qFatal("%s", qPrintable(warning)); });
    timeReview(window, argv[1]);
    return 0;
}
