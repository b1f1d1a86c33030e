#pragma once

#include <QMainWindow>

#include <filesystem>
#include <memory>
#include <vector>

class QStackedWidget;

namespace oodscope {

class DropOverlay;
class SharedState;

class MainWindow : public QMainWindow {
public:
    MainWindow();
    ~MainWindow() override;

    /// The same as dropping them outside the roles' zones.
    void openPaths(const std::vector<std::filesystem::path>& paths);
    void openDemo();

    SharedState& state() { return *state_; }

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dragMoveEvent(QDragMoveEvent* event) override;
    void dragLeaveEvent(QDragLeaveEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void followSession();

    std::unique_ptr<SharedState> state_;
    QAction* openDemo_;
    QStackedWidget* pages_;
    DropOverlay* overlay_;
};

} // namespace oodscope
