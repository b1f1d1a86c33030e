// oodscope-lab-bench [MODEL IMAGE [FOLDER]]
// Times the real window from a slider's move to the repaint of its reading, on the demo or on one model and
// image. With a folder, it does so while that is being scored.
#include "ui/lab/lab_page.h"
#include "ui/lab/lab_state.h"
#include "ui/main_window.h"
#include "ui/theme/theme.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QSlider>
#include <QTabBar>

#include <cstdio>

namespace oodscope {
namespace {

double millisecondsOf(const QElapsedTimer& timer) {
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

void waitUntil(const std::function<bool()>& isDone) {
    QTimer ticks;
    ticks.start(5);
    while (!isDone()) {
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

class Bench : public QObject {
public:
    explicit Bench(MainWindow& window)
        : window_(window), lab_(static_cast<LabPage*>(window.findChild<QWidget*>("labPage"))->lab()) {
        window.findChild<QWidget*>("labCanvas")->installEventFilter(this);
    }

    LabState& lab() const { return lab_; }

    void rest() const {
        waitUntil([this] { return lab_.runner().hasFinalAnswer() && !lab_.runner().isBusy(); });
    }

    /// Each move waits for its repaint. Gradients and traces go on as they would.
    void timeKnob(const KnobInfo& knob) const {
        constexpr int moves = 30;
        QSlider* slider = sliderOf(knob);
        std::vector<double> times;
        times.reserve(moves);
        for (int move = 0; move <= moves; ++move) {
            QElapsedTimer timer;
            timer.start();
            slider->setValue(knob.most - move % std::min(knob.most - knob.rest, 15));
            awaitRepaint();
            // The first push has to wait for a gradient.
            if (move == 0) {
                std::printf("%-9s first %6.1f ms", std::string(knob.key).c_str(), millisecondsOf(timer));
            } else {
                times.push_back(millisecondsOf(timer));
            }
        }
        std::ranges::sort(times);
        std::printf(", then median %5.1f ms, longest %5.1f ms\n", times[times.size() / 2], times.back());
        slider->setValue(knob.rest);
        rest();
    }

    /// The slider moves every 4 ms, however slow the model.
    void timeFastDrag() const {
        const KnobInfo& knob = infoOf(Knob::Rotate);
        int readings = 0;
        const QObject counting;
        QObject::connect(&lab_.runner(), &LabRunner::answered, &counting, [&readings] { ++readings; });
        QElapsedTimer timer;
        for (int position = knob.least; position <= knob.most; ++position) {
            timer.start();
            sliderOf(knob)->setValue(position);
            while (position < knob.most && timer.elapsed() < 4) {
                QEventLoop pause;
                QTimer::singleShot(1, &pause, &QEventLoop::quit);
                pause.exec();
            }
        }
        awaitRepaint();
        std::printf("a drag of %d moves took %d readings; the last was painted %.1f ms after its end\n",
                    knob.most - knob.least + 1, readings, millisecondsOf(timer));
    }

private:
    QSlider* sliderOf(const KnobInfo& knob) const {
        return window_.findChild<QSlider*>("knob:" + QString::fromUtf8(knob.key));
    }

    bool eventFilter(QObject* /*canvas*/, QEvent* event) override {
        if (event->type() == QEvent::Paint) {
            painted_ = lab_.runner().answer().question.scene;
        }
        return false;
    }

    /// All that a reading changes is painted in one pass with the picture.
    void awaitRepaint() const {
        waitUntil([this] { return painted_ == lab_.scene(); });
    }

    LabScene painted_;
    MainWindow& window_;
    LabState& lab_;
};

} // namespace
} // namespace oodscope

int main(int argc, char** argv) {
    using namespace oodscope;
    QApplication application(argc, argv);
    if (argc == 2 || argc > 4) {
        std::fputs("usage: oodscope-lab-bench [MODEL IMAGE [FOLDER]]\n", stderr);
        return 2;
    }
    installTheme(application);
    MainWindow window;
    window.resize(1280, 720);
    window.show();
    Bench bench(window);
    Session& session = window.state().session();
    if (argc == 1) {
        window.openDemo();
    } else {
        session.openModel({.path = argv[1], .useCache = false});
        bench.lab().put(LabState::Slot::Image, std::make_shared<const LabImage>(argv[2], argv[2]));
    }
    if (const SnapshotPtr opened = session.wait(); !opened->refusals.empty()) {
        std::fprintf(stderr, "%s\n", opened->refusals.front().message.c_str());
        return 2;
    }
    auto* tabs = window.findChild<QTabBar*>("tabs");
    while (tabs->tabText(tabs->currentIndex()) != "Lab") {
        tabs->setCurrentIndex(tabs->currentIndex() + 1);
    }
    waitUntil([&] { return !bench.lab().runner().answer().question.models.empty(); });
    bench.rest();
    if (const std::string& failure = bench.lab().runner().answer().failure; !failure.empty()) {
        std::fprintf(stderr, "%s\n", failure.c_str());
        return 2;
    }
    if (argc == 4) {
        session.addSet(argv[3], Role::Audit);
    }
    for (const KnobInfo& knob : knobs) {
        if (knob.knob != Knob::Push || bench.lab().runner().gradientObstacle().empty()) {
            bench.timeKnob(knob);
        }
    }
    bench.timeFastDrag();
    const Progress& progress = window.state().snapshot()->progress;
    std::printf("%zu of %zu images were scored by the end\n", progress.done, progress.total);
    return 0;
}
