#pragma once

#include <filesystem>
#include <functional>

class QAction;
class QMainWindow;
class QMenu;

namespace oodscope {

class SharedState;

/// The menu entries that a button elsewhere also offers.
struct Commands {
    QAction* openModel = nullptr;
    QMenu* addFolder = nullptr;
    QAction* openDemo = nullptr;
    QAction* modelSettings = nullptr;
    QAction* snap = nullptr;
    QAction* exportThreshold = nullptr;
    QAction* pause = nullptr;
    QAction* resume = nullptr;
    QAction* cancel = nullptr;
    QAction* problems = nullptr;
    QAction* asGrid = nullptr;
    QAction* asTable = nullptr;
    std::function<void(const std::filesystem::path&)> openWorkspace;
    QMenu* tabs = nullptr; ///< For the work area to fill.
};

/// Fills the window's menu bar. Each entry is enabled only while it can do something.
Commands installMenus(QMainWindow& window, SharedState& state);

} // namespace oodscope
