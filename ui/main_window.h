#pragma once

#include "ui/commands.h"

#include <QMainWindow>

#include <filesystem>
#include <functional>
#include <memory>
#include <vector>

class QStackedWidget;

namespace oodscope {

class Banner;
class DropOverlay;
struct Lesson;
class SharedState;
class WorkArea;

class MainWindow : public QMainWindow {
public:
    MainWindow();
    ~MainWindow() override;

    /// The same as dropping them outside the roles' zones.
    void openPaths(const std::vector<std::filesystem::path>& paths);
    void openDemo();

    /// These two close all that is open, and ask first if any of it is the user's own.
    void reset();
    void startLesson(const Lesson& lesson);
    void setPresenting(bool isPresenting);

    SharedState& state() { return *state_; }

protected:
    bool focusNextPrevChild(bool forwards) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dragMoveEvent(QDragMoveEvent* event) override;
    void dragLeaveEvent(QDragLeaveEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    /// `open` is called once the session is empty and the views are new.
    void startAfresh(const std::function<void()>& open);
    void renewViews();
    void followSession();

    std::unique_ptr<SharedState> state_;
    Commands commands_;
    QStackedWidget* pages_;
    WorkArea* workArea_ = nullptr;
    DropOverlay* overlay_;
    Banner* banner_;
    std::function<void()> openAfresh_;
    bool isStartingAfresh_ = false;
    bool isPresenting_ = false;
};

} // namespace oodscope
