#include "ui/work_area.h"

#include "ui/audit/audit_page.h"
#include "ui/boxes/box_page.h"
#include "ui/boxes/box_state.h"
#include "ui/browser/image_browser.h"
#include "ui/calibration/calibration_page.h"
#include "ui/commands.h"
#include "ui/common/widgets.h"
#include "ui/compare/compare_page.h"
#include "ui/decomposition/decomposition_page.h"
#include "ui/decomposition/head_wording.h"
#include "ui/header/header.h"
#include "ui/inspector/inspector.h"
#include "ui/lab/lab_page.h"
#include "ui/lessons/lesson_panel.h"
#include "ui/lessons/lesson_player.h"
#include "ui/map/map_page.h"
#include "ui/shift/shift_page.h"
#include "ui/sidebar/model_panel.h"
#include "ui/sidebar/score_panel.h"
#include "ui/sidebar/sets_panel.h"
#include "ui/threshold/threshold_page.h"

#include <QApplication>
#include <QMenu>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>

namespace oodscope {
namespace {

constexpr int panelGap = 8;

QSplitter* makeSplitter(Qt::Orientation orientation, std::initializer_list<QWidget*> parts) {
    auto* splitter = new QSplitter(orientation);
    splitter->setHandleWidth(panelGap);
    splitter->setChildrenCollapsible(false);
    for (QWidget* part : parts) {
        splitter->addWidget(part);
    }
    return splitter;
}

QWidget* makeSidebar(SharedState& state, const Commands& commands) {
    QVBoxLayout* panels = makeColumn(
        {new ModelPanel(state, commands.modelSettings), new SetsPanel(state, commands.addFolder)}, panelGap);
    panels->setStretch(1, 1);
    QWidget* scrolling = makeScrolling(panels);
    scrolling->setFocusPolicy(Qt::NoFocus);
    QVBoxLayout* side = makeColumn({scrolling}, panelGap);
    side->setStretch(0, 1);
    auto* parameters = new ScorePanel(state);
    // Those of a chosen score stay in sight however many sets there are. Auto's leave the room to the sets.
    const auto place = [=, &state] {
        if (QVBoxLayout* home = state.snapshot()->chosenScore == 0 ? panels : side;
            home->indexOf(parameters) < 0) {
            (home == side ? panels : side)->removeWidget(parameters);
            home->addWidget(parameters);
        }
    };
    auto* sidebar = new QWidget;
    sidebar->setObjectName("sidebar");
    sidebar->setLayout(side);
    QObject::connect(&state, &SharedState::resultsChanged, sidebar, place);
    place();
    return sidebar;
}

} // namespace

WorkArea::WorkArea(SharedState& state, const Commands& commands)
    : header_(new Header(state, commands)), sidebar_(makeSidebar(state, commands)),
      boxes_(new BoxState(state, this)), inspector_(new Inspector(state, makeInspectedBoxes(*boxes_))) {
    const int line = fontMetrics().height();
    sidebar_->setMinimumWidth(17 * line);
    inspector_->setMinimumWidth(18 * line);
    columns_ = makeSplitter(Qt::Horizontal, {sidebar_, makeCentre(state, commands), inspector_});
    columns_->setStretchFactor(1, 1);
    QVBoxLayout* layout = makeColumn({header_, columns_}, panelGap);
    layout->setStretch(1, 1);
    setLayout(layout);
    setFocusProxy(tabs_);
    connect(tabs_, &QTabBar::currentChanged, this, &WorkArea::arrange);
    showTab("Threshold");
}

QWidget* WorkArea::makeCentre(SharedState& state, const Commands& commands) {
    tabs_ = new QTabBar;
    introduce(tabs_, "tabs", "Views", {});
    tabs_->setDrawBase(false);
    tabs_->setExpanding(false);
    pages_ = new QStackedWidget;
    addTab(commands.tabs, "Images", nullptr);
    addTab(commands.tabs, "Threshold", new ThresholdPage(state));
    addTab(commands.tabs, "Calibration", new CalibrationPage(state));
    addTab(commands.tabs, "h / g", new DecompositionPage(state));
    connect(&state, &SharedState::resultsChanged, this,
            [this, &state, tab = tabs_->count() - 1, action = commands.tabs->actions().back()] {
                const Snapshot& snapshot = *state.snapshot();
                action->setText(snapshot.boxes ? "Boxes" : headTabTitle(snapshot));
                tabs_->setTabText(tab, action->text());
                if (hasBoxes_ != (snapshot.boxes != nullptr)) {
                    hasBoxes_ = !hasBoxes_;
                    if (hasBoxes_ && tabs_->tabData(tabs_->currentIndex()) != "Calibration") {
                        tabs_->setCurrentIndex(tab);
                    }
                    arrange();
                }
            });
    auto* compare = new ComparePage(state, [this, &state](ImageRef image) {
        state.select(image);
        inspector_->show();
    });
    addTab(commands.tabs, "Compare", compare);
    addTab(commands.tabs, "Audit", makeAuditPage(state));
    addTab(commands.tabs, "Map", makeMapPage(state));
    lab_ = new LabPage(state, [this] { arrange(); });
    addTab(commands.tabs, "Lab", lab_);
    addTab(commands.tabs, "Shift", new ShiftPage(state));
    boxPage_ = new BoxPage(*boxes_, compare->compareState(), [this] { showTab("h / g"); });
    pages_->addWidget(boxPage_);

    browser_ = new ImageBrowser(state, commands.asGrid, commands.asTable);
    QSplitter* rows = makeSplitter(Qt::Vertical, {pages_, browser_});
    // Both are more than any screen has, so only their ratio counts.
    rows->setSizes({5400, 4600});
    auto* centre = new QWidget;
    QVBoxLayout* layout = makeColumn({tabs_, rows});
    layout->setStretch(1, 1);
    centre->setLayout(layout);
    return centre;
}

void WorkArea::addTab(QMenu* menu, const QString& name, QWidget* page) {
    const int tab = tabs_->addTab(name);
    tabs_->setTabData(tab, name);
    pages_->addWidget(page != nullptr ? page : new QWidget);
    // It is this area's, so that it leaves the menu with it.
    auto* action = new QAction(name, this);
    action->setShortcut(QKeySequence(QString("Ctrl+%1").arg(tab + 1)));
    connect(action, &QAction::triggered, this, [this, name] {
        showTab(name);
        tabs_->setFocus(Qt::ShortcutFocusReason);
    });
    menu->addAction(action);
}

void WorkArea::showTab(const QString& name) {
    for (int tab = 0; tab < tabs_->count(); ++tab) {
        if (tabs_->tabData(tab) == name) {
            tabs_->setCurrentIndex(tab);
        }
    }
}

void WorkArea::arrange() {
    const QString view = tabs_->tabData(tabs_->currentIndex()).toString();
    // These are not about the images of the grid, and need its room.
    const bool showsBoxes = hasBoxes_ && (view == "h / g" || view == "Calibration");
    const int current = showsBoxes ? pages_->indexOf(boxPage_) : tabs_->currentIndex();
    const bool standsAlone = showsBoxes || view == "Compare" || view == "Lab" || view == "Shift";
    const bool needsGrid = view == "Images" || view == "Audit" || (view == "Lab" && lab_->wantsGrid());
    // A stack is as large as its largest page, unless the others are ignored.
    for (int page = 0; page < pages_->count(); ++page) {
        const auto policy = page == current ? QSizePolicy::Preferred : QSizePolicy::Ignored;
        pages_->widget(page)->setSizePolicy(policy, policy);
    }
    boxPage_->showCalibration(view == "Calibration");
    pages_->setCurrentIndex(current);
    pages_->setVisible(view != "Images");
    browser_->setVisible(needsGrid || !(standsAlone || isPresenting_));
    sidebar_->setVisible(!isPresenting_ && !lesson_);
    inspector_->setVisible(!isPresenting_ && !lesson_ && !standsAlone);
}

void WorkArea::setPresenting(bool isPresenting) {
    isPresenting_ = isPresenting;
    header_->showButtons(!isPresenting);
    // The size of the text has changed, and the side panels go by it.
    const int line = QFontMetrics(QApplication::font()).height();
    QList<int> widths{18 * line, 40 * line, 20 * line};
    widths.insert(0, columns_->count() - widths.size(), 17 * line); // A lesson's panel.
    columns_->setSizes(widths);
    arrange();
}

void WorkArea::startLesson(const Lesson& lesson) {
    endLesson();
    auto* player = new LessonPlayer(lab_->lab(), lesson, [this](const QString& view) { showTab(view); });
    lesson_ = new LessonPanel(player, [this] { endLesson(); });
    lesson_->setFixedWidth(17 * fontMetrics().height());
    columns_->insertWidget(0, lesson_);
    arrange();
    player->goTo(0);
    lesson_->setFocus();
}

void WorkArea::endLesson() {
    if (lesson_) {
        lesson_->hide();
        std::exchange(lesson_, nullptr)->deleteLater();
        arrange();
    }
}

} // namespace oodscope
