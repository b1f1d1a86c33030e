// oodscope-window-bench MODEL ID_FOLDER OOD_FOLDER
// Times the real window, with the cache off: its first results, its longest stall while scoring, and a
// threshold drag.
#include "ui/main_window.h"
#include "ui/state/shared_state.h"
#include "ui/theme/theme.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QTimer>

#include <algorithm>
#include <cstdio>

namespace oodscope {
namespace {

double millisecondsOf(const QElapsedTimer& timer) {
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

bool timeScoring(SharedState& state) {
    QElapsedTimer sinceOpened;
    QElapsedTimer sinceTick;
    sinceOpened.start();
    sinceTick.start();
    double firstResults = 0;
    double longestStall = 0;
    QEventLoop loop;
    QTimer ticks;
    QObject::connect(&ticks, &QTimer::timeout, [&] {
        longestStall = std::max(longestStall, millisecondsOf(sinceTick));
        sinceTick.start();
        const Snapshot& snapshot = *state.snapshot();
        if (firstResults == 0 && snapshot.progress.done > 0) {
            firstResults = millisecondsOf(sinceOpened);
        }
        if (!snapshot.refusals.empty() ||
            (snapshot.sets.size() == 2 && snapshot.progress.activity == Activity::Idle)) {
            loop.quit();
        }
    });
    ticks.start(5);
    loop.exec();

    const Snapshot& snapshot = *state.snapshot();
    if (!snapshot.refusals.empty()) {
        std::fprintf(stderr, "%s\n", snapshot.refusals.front().message.c_str());
        return false;
    }
    std::printf("%zu images at %.0f a second; first results after %.0f ms; longest stall %.0f ms\n",
                snapshot.progress.done, snapshot.progress.imagesPerSecond, firstResults, longestStall);
    return true;
}

void timeDrag(SharedState& state) {
    constexpr int steps = 100;
    std::vector<double> frames;
    for (int step = 1; step < steps; ++step) {
        QElapsedTimer frame;
        frame.start();
        state.keep(static_cast<double>(step) / steps);
        // The second pass paints what the first one asked for.
        QApplication::processEvents();
        QApplication::processEvents();
        frames.push_back(millisecondsOf(frame));
    }
    std::ranges::sort(frames);
    std::printf("threshold to repaint: median %.1f ms, longest %.1f ms\n", frames[frames.size() / 2],
                frames.back());
}

} // namespace
} // namespace oodscope

int main(int argc, char** argv) {
    using namespace oodscope;
    QApplication application(argc, argv);
    if (argc != 4) {
        std::fputs("usage: oodscope-window-bench MODEL ID_FOLDER OOD_FOLDER\n", stderr);
        return 2;
    }
    installTheme(application);
    MainWindow window;
    window.show();
    QApplication::processEvents();

    Session& session = window.state().session();
    session.openModel({.path = argv[1], .useCache = false});
    session.addSet(argv[2], Role::Id);
    session.addSet(argv[3], Role::Ood);
    if (!timeScoring(window.state())) {
        return 2;
    }
    timeDrag(window.state());
    return 0;
}
