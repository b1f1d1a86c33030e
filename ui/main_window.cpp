#include "ui/main_window.h"

#include "ui/commands.h"
#include "ui/common/widgets.h"

#include "ui/opening/drop_overlay.h"
#include "ui/opening/training_question.h"
#include "ui/opening/welcome_page.h"
#include "ui/state/readings.h"
#include "ui/status/banner.h"
#include "ui/status/label_offer_bar.h"
#include "ui/status/overlap_bar.h"
#include "ui/status/problems_panel.h"
#include "ui/status/rule_bar.h"
#include "ui/status/run_status.h"
#include "ui/work_area.h"
#include "ui/workspace/window_title.h"

#include <QAction>
#include <QDropEvent>
#include <QScreen>
#include <QSplitter>
#include <QStackedWidget>

namespace oodscope {
namespace {

/// As a copy, whatever was proposed: after a move, a file manager may delete the originals.
void acceptAsCopy(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

} // namespace

MainWindow::MainWindow()
    : state_(std::make_unique<SharedState>()), pages_(new QStackedWidget), overlay_(new DropOverlay(this)) {
    const Commands commands = installMenus(*this, *state_);
    openDemo_ = commands.openDemo;
    pages_->addWidget(new WelcomePage(commands));
    pages_->addWidget(new WorkArea(*state_, commands));

    auto* banner = new Banner("banner", "Warnings");
    auto* split = new QSplitter(Qt::Vertical);
    split->setChildrenCollapsible(false);
    split->setHandleWidth(8);
    split->addWidget(pages_);
    split->addWidget(new ProblemsPanel(*state_, commands.problems));
    split->setStretchFactor(0, 1);
    QVBoxLayout* layout = makeColumn({banner, new OverlapBar(*state_), new RuleBar(*state_),
                                      new TrainingQuestion(*state_), new LabelOfferBar(*state_), split},
                                     8);
    layout->setStretchFactor(split, 1);
    layout->setContentsMargins(8, 4, 8, 0);
    setCentralWidget(new QWidget);
    centralWidget()->setLayout(layout);
    setStatusBar(new RunStatus(*state_, commands));
    keepTitle(*this, *state_);
    setAcceptDrops(true);
    // The frame's size is not known until the window is shown, and the status bar must stay on screen.
    constexpr QSize roomForFrame(8, 44);
    resize(QSize(1440, 900).boundedTo(screen()->availableSize() - roomForFrame));
    pages_->currentWidget()->setFocus();

    connect(state_.get(), &SharedState::warned, banner, &Banner::add);
    connect(state_.get(), &SharedState::resultsChanged, this, &MainWindow::followSession);
    followSession();
}

MainWindow::~MainWindow() {
    // The views hold the shared state by reference, and would otherwise outlive it.
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

void MainWindow::openPaths(const std::vector<std::filesystem::path>& paths) {
    openAll(*state_, paths, std::nullopt);
}

void MainWindow::openDemo() {
    openDemo_->trigger();
}

void MainWindow::followSession() {
    const Snapshot& snapshot = *state_->snapshot();
    pages_->setCurrentIndex(isEmpty(snapshot) ? 0 : 1);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (const Paths paths = localPaths(*event->mimeData()); !paths.empty()) {
        overlay_->offer(paths);
        acceptAsCopy(event);
    }
}

void MainWindow::dragMoveEvent(QDragMoveEvent* event) {
    overlay_->highlight(event->position().toPoint());
    acceptAsCopy(event);
}

void MainWindow::dragLeaveEvent(QDragLeaveEvent* /*event*/) {
    overlay_->hide();
}

void MainWindow::dropEvent(QDropEvent* event) {
    overlay_->hide();
    openAll(*state_, localPaths(*event->mimeData()), overlay_->roleAt(event->position().toPoint()));
    acceptAsCopy(event);
}

} // namespace oodscope
