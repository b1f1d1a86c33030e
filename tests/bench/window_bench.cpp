// oodscope-window-bench MODEL ID_FOLDER OOD_FOLDER
// Times the real window, with the cache off: its launch, its first thumbnails, its longest stall while
// scoring, and a threshold drag.
#include "tests/bench/window_timing.h"

#include <QWindow>

#include <fstream>
#include <iterator>

#include <unistd.h>

namespace oodscope {
namespace {

/// The loading of the libraries, which comes before main(), is most of a launch.
double millisecondsSinceLaunch() {
    constexpr std::size_t startTimeField = 21;
    std::ifstream status("/proc/self/stat");
    const std::vector<std::string> fields{std::istream_iterator<std::string>(status), {}};
    double uptime = 0;
    std::ifstream("/proc/uptime") >> uptime;
    return 1000 * (uptime - std::stod(fields.at(startTimeField)) / static_cast<double>(sysconf(_SC_CLK_TCK)));
}

void timeWindow(char** paths) {
    TimedWindow window;
    while (!window.windowHandle()->isExposed()) {
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
    QApplication::processEvents();
    std::printf("launch to a painted window: %.0f ms\n", millisecondsSinceLaunch());

    SharedState& state = window.state();
    const QAbstractItemModel& tiles = *window.find<QAbstractItemView>("grid")->model();
    TimedWindow::timeUntil(
        "drop to the first scored thumbnails",
        [&] {
            state.session().openModel({.path = paths[0], .useCache = false});
            state.addFolder(paths[1], Role::Id);
            state.addFolder(paths[2], Role::Ood);
        },
        [&] { return !tiles.index(0, 0).data(ImageTableModel::ThumbnailRole).value<QImage>().isNull(); });
    window.time("the rest", [] {}, [&] { return state.snapshot()->sets.size() == 2; });
    const Progress& progress = state.snapshot()->progress;
    std::printf("%zu images at %.0f a second\n", progress.done, progress.imagesPerSecond);
    TimedWindow::timeFrames("a threshold drag", [&](double share) { state.keep(share); });
}

} // namespace
} // namespace oodscope

int main(int argc, char** argv) {
    QApplication application(argc, argv);
    if (argc != 4) {
        std::fputs("usage: oodscope-window-bench MODEL ID_FOLDER OOD_FOLDER\n", stderr);
        return 2;
    }
    oodscope::installTheme(application);
    oodscope::timeWindow(argv + 1);
    return 0;
}
