// oodscope-calibration-bench MODEL ID_FOLDER
// Times the Calibration tab of the real window: a drag of each slider, and a fit.
#include "ui/common/text_table.h"
#include "ui/main_window.h"
#include "ui/state/shared_state.h"
#include "ui/theme/theme.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QSlider>
#include <QTabBar>
#include <QThread>
#include <QThreadPool>
#include <QToolButton>

#include <algorithm>
#include <cstdio>

namespace oodscope {
namespace {

void waitForJobs() {
    for (int round = 0; round < 4; ++round) {
        QThreadPool::globalInstance()->waitForDone();
        QApplication::processEvents();
    }
}

void timeDrag(QSlider& slider, const TextTable& figures, int from) {
    constexpr int steps = 90;
    constexpr int frameMs = 16;
    std::vector<double> frames;
    int updates = 0;
    slider.setSliderDown(true);
    for (int step = 0; step < steps; ++step) {
        const QStringList before = figures.rows().at(2).cells;
        QElapsedTimer frame;
        frame.start();
        slider.setSliderPosition(from + step);
        // The second pass paints what the first one asked for.
        QApplication::processEvents();
        QApplication::processEvents();
        frames.push_back(static_cast<double>(frame.nsecsElapsed()) / 1e6);
        updates += figures.rows().at(2).cells != before ? 1 : 0;
        QThread::msleep(std::max<qint64>(0, frameMs - frame.elapsed()));
    }
    QElapsedTimer lag;
    lag.start();
    waitForJobs();
    slider.setSliderDown(false);
    std::ranges::sort(frames);
    std::printf(
        "%s: frame median %.1f ms, longest %.1f ms; %d updates in %d steps; caught up after %lld ms\n",
        qPrintable(slider.accessibleName()), frames[frames.size() / 2], frames.back(), updates, steps,
        lag.elapsed());
}

} // namespace
} // namespace oodscope

int main(int argc, char** argv) {
    using namespace oodscope;
    QApplication application(argc, argv);
    if (argc != 3) {
        std::fputs("usage: oodscope-calibration-bench MODEL ID_FOLDER\n", stderr);
        return 2;
    }
    installTheme(application);
    MainWindow window;
    window.show();
    Session& session = window.state().session();
    session.openModel({.path = argv[1]});
    session.addSet(argv[2], Role::Id);
    if (const SnapshotPtr done = session.wait(); done->sets.empty() || !done->sets.front().calibration) {
        std::fputs("The model and the folder gave no labelled image.\n", stderr);
        return 2;
    }
    auto* tabs = window.findChild<QTabBar*>("tabs");
    for (int tab = 0; tab < tabs->count(); ++tab) {
        if (tabs->tabText(tab) == "Calibration") {
            tabs->setCurrentIndex(tab);
        }
    }
    waitForJobs();

    QElapsedTimer fitting;
    fitting.start();
    window.findChild<QToolButton*>("fitTemperature")->click();
    waitForJobs();
    session.wait();
    waitForJobs();
    std::printf("Fit, to cross-fitted figures: %lld ms\n", fitting.elapsed());

    const auto& figures = dynamic_cast<TextTable&>(*window.findChild<QWidget*>("calibrationFigures"));
    timeDrag(*window.findChild<QSlider*>("bins"), figures, 5);
    timeDrag(*window.findChild<QSlider*>("temperatureSlider"), figures, 1);
    return 0;
}
