#include "ui/work_area.h"

#include "ui/audit/audit_page.h"
#include "ui/browser/image_browser.h"
#include "ui/calibration/calibration_page.h"
#include "ui/commands.h"
#include "ui/common/widgets.h"
#include "ui/compare/compare_page.h"
#include "ui/decomposition/decomposition_page.h"
#include "ui/header/header.h"
#include "ui/inspector/inspector.h"
#include "ui/map/map_page.h"
#include "ui/sidebar/model_panel.h"
#include "ui/sidebar/score_panel.h"
#include "ui/sidebar/sets_panel.h"
#include "ui/threshold/threshold_page.h"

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

} // namespace

WorkArea::WorkArea(SharedState& state, const Commands& commands) {
    const int line = fontMetrics().height();
    auto* header = new Header(state, commands);
    QVBoxLayout* panels = makeColumn(
        {new ModelPanel(state, commands.modelSettings), new SetsPanel(state, commands.addFolder)}, panelGap);
    panels->setStretch(1, 1);
    QWidget* scrolling = makeScrolling(panels);
    scrolling->setFocusPolicy(Qt::NoFocus);
    // The parameters stay in sight however many sets there are.
    QVBoxLayout* side = makeColumn({scrolling, new ScorePanel(state)}, panelGap);
    side->setStretch(0, 1);
    auto* sidebar = new QWidget;
    sidebar->setLayout(side);
    sidebar->setMinimumWidth(17 * line);
    auto* inspector = new Inspector(state);
    QWidget* centre = makeCentre(state, commands, inspector);
    inspector->setMinimumWidth(18 * line);

    QSplitter* columns = makeSplitter(Qt::Horizontal, {sidebar, centre, inspector});
    columns->setStretchFactor(1, 1);
    columns->setSizes({18 * line, 40 * line, 20 * line});
    QVBoxLayout* layout = makeColumn({header, columns}, panelGap);
    layout->setStretch(1, 1);
    setLayout(layout);
    setFocusProxy(tabs_);
}

QWidget* WorkArea::makeCentre(SharedState& state, const Commands& commands, QWidget* inspector) {
    tabs_ = new QTabBar;
    introduce(tabs_, "tabs", "Views", {});
    tabs_->setDrawBase(false);
    tabs_->setExpanding(false);
    pages_ = new QStackedWidget;
    addTab(commands.tabs, "Images", nullptr);
    addTab(commands.tabs, "Threshold", new ThresholdPage(state));
    addTab(commands.tabs, "Calibration", new CalibrationPage(state));
    addTab(commands.tabs, "h / g", new DecompositionPage(state));
    addTab(commands.tabs, "Compare", new ComparePage(state, [&state, inspector](ImageRef image) {
               state.select(image);
               inspector->show();
           }));
    const int compareTab = tabs_->count() - 1;
    addTab(commands.tabs, "Audit", makeAuditPage(state));
    addTab(commands.tabs, "Map", makeMapPage(state));
    tabs_->setCurrentIndex(1);

    auto* browser = new ImageBrowser(state, commands.asGrid, commands.asTable);
    // Compare is about scores rather than images, and its table needs the room.
    connect(tabs_, &QTabBar::currentChanged, this, [=](int current) {
        browser->setVisible(current != compareTab);
        inspector->setVisible(current != compareTab);
    });
    QSplitter* rows = makeSplitter(Qt::Vertical, {pages_, browser});
    // Both are more than any screen has, so only their ratio counts.
    rows->setSizes({5400, 4600});
    auto* centre = new QWidget;
    QVBoxLayout* layout = makeColumn({tabs_, rows});
    layout->setStretch(1, 1);
    centre->setLayout(layout);
    return centre;
}

void WorkArea::addTab(QMenu* menu, const QString& title, QWidget* page) {
    const int tab = tabs_->addTab(title);
    if (page != nullptr) {
        pages_->addWidget(page);
    }
    connect(tabs_, &QTabBar::currentChanged, this, [this, tab, page](int current) {
        if (current != tab) {
            return;
        }
        if (page != nullptr) {
            pages_->setCurrentWidget(page);
        }
        // While it has no parent, showing it would open a window of its own.
        if (pages_->parentWidget() != nullptr) {
            pages_->setVisible(page != nullptr);
        }
    });
    menu->addAction(title, QKeySequence(QString("Ctrl+%1").arg(tab + 1)), this,
                    [this, tab] { tabs_->setCurrentIndex(tab); });
}

} // namespace oodscope
