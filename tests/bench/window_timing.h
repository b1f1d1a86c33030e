#pragma once

#include "ui/browser/image_browser.h"
#include "ui/main_window.h"
#include "ui/state/audit_state.h"
#include "ui/state/workspace_state.h"
#include "ui/theme/theme.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QElapsedTimer>
#include <QTabBar>
#include <QThreadPool>
#include <QTimer>

#include <cstdio>

namespace oodscope {

inline double millisecondsOf(const QElapsedTimer& timer) {
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

/// The real window on screen, and ways to time it. A warning in it ends the program.
class TimedWindow : public MainWindow {
public:
    TimedWindow() {
        connect(&state(), &SharedState::warned,
                [](const QString& warning) { qFatal("%s", qPrintable(warning)); });
        show();
        QApplication::processEvents();
    }

    /// Most of our widgets have no meta-object of their own.
    template <typename Widget>
    Widget* find(const QString& name) {
        for (QObject* child : findChildren<QObject*>(name)) {
            if (auto* widget = dynamic_cast<Widget*>(child)) {
                return widget;
            }
        }
        qFatal("The window has no %s", qPrintable(name));
    }

    void showTab(const QString& title) {
        auto* tabs = find<QTabBar>("tabs");
        for (int tab = 0; tab < tabs->count(); ++tab) {
            if (tabs->tabData(tab) == title) {
                tabs->setCurrentIndex(tab);
            }
        }
    }

    /// The session is idle, and every view has caught up with it.
    bool isAtRest() {
        return state().snapshot()->model && state().snapshot() == state().session().snapshot() &&
               state().snapshot()->progress.activity == Activity::Idle &&
               QThreadPool::globalInstance()->activeThreadCount() == 0 &&
               !find<ImageBrowser>("browser")->isUpdating() && !state().audit().isUpdating() &&
               !state().workspace().isBusy();
    }

    /// Prints the time until `isDone` holds and that is painted, and the longest that no event was handled.
    static void timeUntil(const std::string& name, const std::function<void()>& start,
                          const std::function<bool()>& isDone) {
        QElapsedTimer whole;
        QElapsedTimer sinceTick;
        whole.start();
        sinceTick.start();
        qint64 longestStall = 0;
        int ticksDone = 0;
        QEventLoop loop;
        QTimer ticks;
        connect(&ticks, &QTimer::timeout, [&] {
            longestStall = std::max(longestStall, sinceTick.restart());
            ticksDone = isDone() ? ticksDone + 1 : 0;
            if (ticksDone == 2) {
                loop.quit();
            }
        });
        ticks.start(4);
        start();
        loop.exec();
        std::printf("%s: %lld ms; longest stall %lld ms\n", name.c_str(), whole.elapsed(), longestStall);
        std::fflush(stdout);
    }

    void time(
        const std::string& name, const std::function<void()>& start,
        const std::function<bool()>& hasArrived = [] { return true; }) {
        timeUntil(name, start, [&] { return hasArrived() && isAtRest(); });
    }

    /// Prints the time from each of 200 moves, 60 a second, to its repaint. `move` gets 0 to 1.
    static void timeFrames(const std::string& name, const std::function<void(double)>& move) {
        constexpr int steps = 200;
        std::vector<double> frames(steps);
        for (int step = 0; step < steps; ++step) {
            QElapsedTimer frame;
            frame.start();
            move((step + 0.5) / steps);
            // The second pass paints what the first one asked for.
            QApplication::processEvents();
            QApplication::processEvents();
            frames[step] = millisecondsOf(frame);
            QEventLoop rest;
            QTimer::singleShot(std::max(0, 16 - static_cast<int>(frames[step])), &rest, &QEventLoop::quit);
            rest.exec();
        }
        std::ranges::sort(frames);
        std::printf("%s: median %.1f ms a frame, 95 %% within %.1f, longest %.1f\n", name.c_str(),
                    frames[steps / 2], frames[steps * 95 / 100], frames.back());
        std::fflush(stdout);
    }
};

} // namespace oodscope
