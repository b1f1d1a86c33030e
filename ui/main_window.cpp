#include "ui/main_window.h"

#include "pipeline/demo_models.h"
#include "ui/common/tab_order.h"
#include "ui/common/widgets.h"
#include "ui/lessons/teaching_menu.h"
#include "ui/opening/drop_overlay.h"
#include "ui/opening/training_question.h"
#include "ui/opening/welcome_page.h"
#include "ui/state/readings.h"
#include "ui/state/workspace_state.h"
#include "ui/status/banner.h"
#include "ui/status/label_offer_bar.h"
#include "ui/status/overlap_bar.h"
#include "ui/status/problems_panel.h"
#include "ui/status/rule_bar.h"
#include "ui/status/run_status.h"
#include "ui/theme/text_scale.h"
#include "ui/work_area.h"
#include "ui/workspace/window_title.h"

#include <QAction>
#include <QDropEvent>
#include <QMessageBox>
#include <QPushButton>
#include <QScreen>
#include <QSplitter>
#include <QStackedWidget>
#include <QThreadPool>

namespace oodscope {
namespace {

/// As a copy, whatever was proposed: after a move, a file manager may delete the originals.
void acceptAsCopy(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

bool holdsOwnWork(const SharedState& state) {
    const Snapshot& snapshot = *state.snapshot();
    const bool isDemo = demoModelOf(snapshot.model).has_value();
    return (snapshot.model && !isDemo) || snapshot.boxes || !state.workspace().file().empty() ||
           std::ranges::any_of(snapshot.sets,
                               [&](const SetView& set) { return !isDemo || state.isUsersFolder(set); });
}

} // namespace

MainWindow::MainWindow()
    : state_(std::make_unique<SharedState>()), pages_(new QStackedWidget), overlay_(new DropOverlay(this)),
      banner_(new Banner("banner", "Warnings")) {
    commands_ = installMenus(*this, *state_);
    pages_->addWidget(new WelcomePage(commands_, addTeachingMenu(*this)));
    renewViews();

    auto* split = new QSplitter(Qt::Vertical);
    split->setChildrenCollapsible(false);
    split->setHandleWidth(8);
    split->addWidget(pages_);
    split->addWidget(new ProblemsPanel(*state_, commands_.problems));
    split->setStretchFactor(0, 1);
    QVBoxLayout* layout = makeColumn({banner_, new OverlapBar(*state_), new RuleBar(*state_),
                                      new TrainingQuestion(*state_), new LabelOfferBar(*state_), split},
                                     8);
    layout->setStretchFactor(split, 1);
    layout->setContentsMargins(8, 4, 8, 0);
    setCentralWidget(new QWidget);
    centralWidget()->setLayout(layout);
    setStatusBar(new RunStatus(*state_, commands_));
    keepTitle(*this, *state_);
    setAcceptDrops(true);
    // On few cores, the lab's readings would otherwise wait in line behind its traces and other views' jobs.
    constexpr int leastJobThreads = 6;
    QThreadPool::globalInstance()->setMaxThreadCount(std::max(QThread::idealThreadCount(), leastJobThreads));
    // The frame's size is not known until the window is shown, and the status bar must stay on screen.
    constexpr QSize roomForFrame(8, 44);
    resize(QSize(1440, 900).boundedTo(screen()->availableSize() - roomForFrame));
    pages_->currentWidget()->setFocus();

    connect(state_.get(), &SharedState::warned, banner_, &Banner::add);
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
    commands_.openDemo->trigger();
}

void MainWindow::reset() {
    startAfresh([this] { openDemo(); });
}

void MainWindow::startLesson(const Lesson& lesson) {
    startAfresh([this, lesson] { workArea_->startLesson(lesson); });
}

void MainWindow::setPresenting(bool isPresenting) {
    if (std::exchange(isPresenting_, isPresenting) == isPresenting) {
        return;
    }
    // The views are laid out to fit this much at the usual size of text.
    constexpr QSizeF leastRoom(985, 555);
    const QSizeF room = screen()->size();
    const double scale =
        std::clamp(std::min(room.width() / leastRoom.width(), room.height() / leastRoom.height()), 1.1, 3.0);
    statusBar()->setVisible(!isPresenting);
    centralWidget()->setContentsMargins(0, 0, 0, isPresenting ? 8 : 0);
    // A view that wants more room than the screen has is squeezed, or the window would grow past it.
    setMinimumSize(isPresenting ? QSize(1, 1) : QSize(0, 0));
    scaleText(*this, isPresenting ? scale : 1);
    workArea_->setPresenting(isPresenting);
    setWindowState(windowState().setFlag(Qt::WindowFullScreen, isPresenting));
}

void MainWindow::startAfresh(const std::function<void()>& open) {
    const auto start = [this, open] {
        openAfresh_ = open;
        isStartingAfresh_ = true;
        banner_->dismiss();
        state_->session().clear();
    };
    if (!holdsOwnWork(*state_)) {
        start();
        return;
    }
    auto* question =
        new QMessageBox(QMessageBox::Question, "Go to the demo",
                        "Close your model and sets, and open the demo?", QMessageBox::Cancel, this);
    question->setObjectName("leaveOwnWork");
    question->setInformativeText("Your files stay as they are, and so does a workspace with its marks.");
    QPushButton* yes = question->addButton("Close them", QMessageBox::AcceptRole);
    yes->setObjectName("closeOwnWork");
    connect(yes, &QPushButton::clicked, this, start);
    question->setAttribute(Qt::WA_DeleteOnClose);
    question->open();
}

// New views are the one sure way to have every slider, tab and second model as it was at the start.
void MainWindow::renewViews() {
    delete workArea_;
    commands_.asGrid->setChecked(true);
    workArea_ = new WorkArea(*state_, commands_);
    workArea_->setPresenting(isPresenting_);
    pages_->addWidget(workArea_);
}

void MainWindow::followSession() {
    const Snapshot& snapshot = *state_->snapshot();
    if (isEmpty(snapshot) && openAfresh_) {
        Session& session = state_->session();
        session.chooseScore(snapshot.scores.front().id);
        session.requestScores({});
        session.chooseScoreSettings({});
        session.chooseBins(Snapshot().bins);
        renewViews();
        pages_->setCurrentWidget(workArea_);
        std::exchange(openAfresh_, {})();
    }
    isStartingAfresh_ = isStartingAfresh_ && (openAfresh_ || isEmpty(snapshot));
    // The empty snapshot may never be seen, if the user opens something at once.
    if (const int page = isEmpty(snapshot) && !isStartingAfresh_ ? 0 : 1; page != pages_->currentIndex()) {
        pages_->setCurrentIndex(page);
        // Qt would pick the list of scores, where a stray letter chooses another.
        pages_->currentWidget()->setFocus();
    }
    if (isStartingAfresh_) {
        return;
    }
    // A step would otherwise put the demo in the place of what the user has just opened.
    const auto isOwnIdSet = [this](const SetView& set) {
        return set.role == Role::Id && state_->isUsersFolder(set);
    };
    if (!demoModelOf(snapshot.model) || std::ranges::any_of(snapshot.sets, isOwnIdSet)) {
        workArea_->endLesson();
    }
}

bool MainWindow::focusNextPrevChild(bool forwards) {
    return moveFocusAsLaidOut(*this, forwards);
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
    openAfresh_ = {}; // What is dropped takes its place.
    openAll(*state_, localPaths(*event->mimeData()), overlay_->roleAt(event->position().toPoint()));
    acceptAsCopy(event);
}

} // namespace oodscope
