// oodscope-million-bench FOLDER make MODEL PHOTOS [IMAGES] | FOLDER open MODEL | FOLDER reopen
// Times the real window on a job whose outputs are generated. `make` fills a new FOLDER, cache included,
// `open` works out the results and saves a workspace, and `reopen` times that and what a user does next.
#include "tests/bench/generated_job.h"
#include "tests/bench/window_timing.h"

#include <QAction>
#include <QComboBox>
#include <QRandomGenerator>
#include <QScrollBar>

#include <fstream>
#include <thread>

namespace oodscope {
namespace {

namespace fs = std::filesystem;

/// Mapped files are left out, since the system takes them back at will.
void watchPrivateMemory(const std::stop_token& stop) {
    std::size_t most = 0;
    for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
        std::ifstream status("/proc/self/status");
        std::size_t kilobytes = 0;
        for (std::string word; status >> word && !(word == "RssAnon:" && status >> kilobytes);) {
        }
        most = std::max(most, kilobytes);
    }
    std::printf("most private memory: %.2f GB\n", static_cast<double>(most) * 1024 / 1e9);
}

int make(const fs::path& folder, const char* model, const char* photos, std::size_t images) {
    Session session;
    session.openModel({.path = model});
    const SnapshotPtr opened = session.wait();
    if (!opened->model || !fs::create_directories(folder / "photos")) {
        std::fputs("The model must open, and the folder must be new.\n", stderr);
        return 2;
    }
    JobGenerator(*opened->model, photos, folder).generate(images);
    return 0;
}

void timeOpening(const fs::path& folder, const char* model) {
    TimedWindow window;
    SharedState& state = window.state();
    TimedWindow::timeUntil(
        "first results",
        [&] {
            state.session().openModel({.path = model});
            for (const GeneratedSet& set : generatedSets) {
                state.addFolder(folder / set.name, set.role);
            }
        },
        [&] { return state.snapshot()->progress.done > 0; });
    TimedWindow::timeUntil(
        "the direct scores of all", [] {},
        [&] {
            const Progress& progress = state.snapshot()->progress;
            return state.snapshot()->sets.size() == generatedSets.size() && progress.done == progress.total;
        });
    TimedWindow::timeFrames("a threshold drag while auto is worked out",
                            [&](double share) { state.keep(share); });
    window.time("the rest of auto", [&] { state.keep(0.95); });
    window.time("saving", [&] { state.workspace().saveAs(folder / "job.oodscope"); });
}

void timeScore(TimedWindow& window, const std::string& name, const std::string& id) {
    SharedState& state = window.state();
    window.time(name + id, [&] { state.session().chooseScore(id); }, [&] { return state.score().id == id; });
}

void timeBrowsing(TimedWindow& window) {
    SharedState& state = window.state();
    TimedWindow::timeFrames("a threshold drag", [&](double share) { state.keep(share); });
    state.setFilter({.accepted = false});
    TimedWindow::timeFrames("a threshold drag, showing the flagged",
                            [&](double share) { state.keep(share); });
    window.time("no filter", [&] { state.setFilter({}); });
    for (const auto& [name, filter] : {std::pair{"accepted", ImageFilter{.accepted = true}},
                                       {"class", {.classIndex = 7}},
                                       {"name", {.name = "IMAGE_000"}},
                                       {"set", {.set = state.snapshot()->sets.at(1).id}},
                                       {"nothing", {}}}) {
        state.keep(0.95);
        window.time(std::string("a filter by ") + name, [&] { state.setFilter(filter); });
    }
    auto* order = window.find<QComboBox>("sortKey");
    for (int key = order->count() - 1; key >= 0; --key) {
        window.time("a sort " + order->itemText(key).toLower().toStdString(),
                    [&] { emit order->activated(key); });
    }
    for (const char* id : {"msp", "energy", "auto"}) {
        timeScore(window, "switching to ", id);
    }
    window.showTab("Images");
    for (const auto& [name, action] : {std::pair{"table", "asTable"}, {"grid", "asGrid"}}) {
        window.time(std::string("showing the ") + name, [&] { window.find<QAction>(action)->trigger(); });
        QScrollBar* bar = window.find<QAbstractItemView>(name)->verticalScrollBar();
        TimedWindow::timeFrames(std::string("scrolling the ") + name,
                                [&](double) { bar->setValue(bar->value() + 3 * bar->singleStep()); });
        TimedWindow::timeFrames(std::string("dragging the scroll bar of the ") + name, [&](double share) {
            bar->setValue(static_cast<int>(share * bar->maximum()));
        });
    }
    window.showTab("Threshold");
}

void timeReopening(const fs::path& folder) {
    TimedWindow window;
    SharedState& state = window.state();
    // The workspace is a copy, as the window saves each choice.
    fs::copy_file(folder / "job.oodscope", folder / "copy.oodscope", fs::copy_options::overwrite_existing);
    window.time(
        "reopening", [&] { state.workspace().open(folder / "copy.oodscope"); },
        [&] { return state.snapshot()->sets.size() == generatedSets.size() && state.score().fitted; });
    std::printf("%zu images, %zu from the cache\n", state.snapshot()->progress.done,
                state.snapshot()->progress.fromCache);
    timeBrowsing(window);
    window.time("inspecting an image", [&] { state.select(ImageRef{state.snapshot()->sets.back().id, 0}); });
    state.select(std::nullopt);
    for (const char* tab : {"Calibration", "h / g", "Threshold"}) {
        window.time(std::string("the view ") + tab, [&] { window.showTab(tab); });
    }
    const double temperature = std::uniform_real_distribution(1.1, 2.0)(*QRandomGenerator::global());
    window.time(
        "a new temperature", [&] { state.session().chooseTemperature({temperature}); },
        [&] { return state.snapshot()->temperature.value == temperature; });
    timeScore(window, "working out, unless an earlier run has, ", "nci");
}

} // namespace
} // namespace oodscope

int main(int argc, char** argv) try {
    using namespace oodscope;
    const std::string_view step = argc > 2 ? argv[2] : "";
    if (!(step == "make" && argc > 4) && !(step == "open" && argc == 4) && !(step == "reopen" && argc == 3)) {
        std::fputs("usage: oodscope-million-bench FOLDER make MODEL PHOTOS [IMAGES] | FOLDER open MODEL | "
                   "FOLDER reopen\n",
                   stderr);
        return 2;
    }
    const fs::path folder = fs::absolute(argv[1]);
    qputenv("OODSCOPE_CACHE", (folder / "cache").c_str());
    if (step == "make") {
        return make(folder, argv[3], argv[4], argc > 5 ? std::stoul(argv[5]) : 1'000'000);
    }
    QApplication application(argc, argv);
    installTheme(application);
    const std::jthread memory(watchPrivateMemory);
    step == "open" ? timeOpening(folder, argv[3]) : timeReopening(folder);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
