#pragma once

#include <QWidget>

class QMenu;
class QStackedWidget;
class QTabBar;

namespace oodscope {

struct Commands;
class SharedState;

/// The window once something is open: header, sidebar, tabs of plots over the images, and inspector.
class WorkArea : public QWidget {
public:
    WorkArea(SharedState& state, const Commands& commands);

private:
    QWidget* makeCentre(SharedState& state, const Commands& commands, QWidget* inspector);
    /// With no page, the images take the whole tab.
    void addTab(QMenu* menu, const QString& title, QWidget* page);

    QTabBar* tabs_ = nullptr;
    QStackedWidget* pages_ = nullptr;
};

} // namespace oodscope
