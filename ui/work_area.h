#pragma once

#include <QPointer>
#include <QWidget>

class QMenu;
class QSplitter;
class QStackedWidget;
class QTabBar;

namespace oodscope {

class BoxPage;
class BoxState;
struct Commands;
class Header;
class LabPage;
struct Lesson;
class SharedState;

/// The window once something is open: header, sidebar, tabs of plots over the images, and inspector.
class WorkArea : public QWidget {
public:
    WorkArea(SharedState& state, const Commands& commands);

    /// Leaves the room to the plots.
    void setPresenting(bool isPresenting);
    /// Its panel takes the sidebar's place.
    void startLesson(const Lesson& lesson);
    void endLesson();
    void showTab(const QString& name);

private:
    QWidget* makeCentre(SharedState& state, const Commands& commands);
    /// With no page, the images take the whole tab.
    void addTab(QMenu* menu, const QString& name, QWidget* page);
    void arrange();

    Header* header_;
    QWidget* sidebar_;
    BoxState* boxes_;
    QWidget* inspector_;
    QSplitter* columns_ = nullptr;
    QTabBar* tabs_ = nullptr;
    QStackedWidget* pages_ = nullptr;
    QWidget* browser_ = nullptr;
    LabPage* lab_ = nullptr;
    BoxPage* boxPage_ = nullptr; ///< With a detector, it stands in for two tabs' pages.
    bool hasBoxes_ = false;
    QPointer<QWidget> lesson_;
    bool isPresenting_ = false;
};

} // namespace oodscope
