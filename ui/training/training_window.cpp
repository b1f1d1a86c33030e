#include "ui/training/training_window.h"

#include "ui/common/tab_order.h"
#include "ui/common/user_settings.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/opening/file_dialogs.h"
#include "ui/state/shared_state.h"
#include "ui/training/data_card.h"
#include "ui/training/network_card.h"
#include "ui/training/progress_panel.h"
#include "ui/training/recipe_card.h"

#include <QApplication>
#include <QMessageBox>
#include <QPushButton>
#include <QScreen>
#include <QShortcut>

namespace oodscope {
namespace {

namespace fs = std::filesystem;

/// The resume file of the last training, so that it is offered again after a kill.
constexpr auto lastTrainingKey = "lastTraining";

bool isThere(const fs::path& file) {
    std::error_code unknown;
    return fs::exists(file, unknown);
}

} // namespace

TrainingWindow::TrainingWindow(SharedState& state, const Opener& open, QWidget* parent)
    : QWidget(parent, Qt::Window), state_(state), model_(new NetworkCard(draft_, state)),
      panel_(new ProgressPanel(state)), asking_([this](const Answer& answer) {
          if (answer.request) {
              model_->keepNames(*answer.request);
              draft_.edit([&](TrainingRequest& request) { request = *answer.request; });
              followRequest();
          } else {
              panel_->showForecast(answer.forecast, answer.problem, !answer.forecast);
              if (answer.stopped) {
                  panel_->showResumable(*answer.stopped, draft_.request().out);
              }
          }
      }) {
    setObjectName("trainingWindow");
    setWindowTitle("Training — oodscope");
    auto* recipe = new RecipeCard(draft_);
    QToolButton* more = makeButton(Look::Link, "More settings",
                                   "The device, the seed, and the settings that follow from the head.");
    more->setObjectName("moreSettings");
    recipe->hide();
    connect(more, &QToolButton::clicked, this, [=] {
        recipe->setVisible(recipe->isHidden());
        more->setText(recipe->isHidden() ? "More settings" : "Fewer settings");
    });
    form_ = new QWidget;
    form_->setLayout(makeColumn({new DataCard(draft_), model_, more, recipe, nullptr}, 8));
    QWidget* side = makeScrolling(makeColumn({form_}));
    side->setFixedWidth(26 * fontMetrics().height());
    side->setFocusPolicy(Qt::NoFocus);

    QVBoxLayout* layout = makeColumn({}, 8);
    layout->addLayout(makeRow({side, panel_}, 8), 1);
    layout->addLayout(makeButtons(open));
    layout->setContentsMargins(8, 8, 8, 8);
    setLayout(layout);
    resize(QSize(1160, 680).boundedTo(screen()->availableSize() - QSize(8, 44)));
    new QShortcut(QKeySequence::Close, this, this, &QWidget::close);

    pause_.setSingleShot(true);
    pause_.setInterval(300);
    connect(&pause_, &QTimer::timeout, this, &TrainingWindow::forecast);
    connect(&draft_, &RequestDraft::changed, this, &TrainingWindow::followRequest);
    connect(&state, &SharedState::resultsChanged, this, &TrainingWindow::showButtons);
    connect(&run_, &TrainingRun::ended, this, &TrainingWindow::followEnd);
    connect(&run_, &TrainingRun::changed, this, [this] {
        panel_->showRun(run_.state());
        showButtons();
    });
    followRequest();
    if (const fs::path last = userSettings().value(lastTrainingKey).toByteArray().toStdString();
        isThere(last)) {
        takeUp(last);
    }
}

QLayout* TrainingWindow::makeButtons(const Opener& open) {
    const auto make = [this](const QString& objectName, const QString& text, const QString& explanation,
                             const std::function<void()>& act) {
        auto* button = new QPushButton(text);
        introduce(button, objectName, {}, explanation);
        setLook(button, Look::Roomy);
        button->setAutoDefault(true); // Enter presses it too.
        connect(button, &QPushButton::clicked, this, act);
        return button;
    };
    takeUp_ = make("takeUpTraining", "Open a stopped training…",
                   "Its file lies where its model would go, and ends in .resume.", [this] {
                       askForFile(this, "Open a stopped training", "Stopped trainings (*.resume)",
                                  [this](const fs::path& file) { takeUp(file); });
                   });
    start_ = make("startTraining", {}, "The model is written once the last epoch is done.",
                  [this] { start(Stopped::Resume); });
    restart_ = make("restartTraining", "Discard it and start again",
                    "Start from the first step, in place of the stopped training.", [this] {
                        auto* question = new QMessageBox(QMessageBox::Question, "Start again",
                                                         "The stopped training will be lost.",
                                                         QMessageBox::Discard | QMessageBox::Cancel, this);
                        question->setAttribute(Qt::WA_DeleteOnClose);
                        question->setDefaultButton(QMessageBox::Cancel);
                        connect(question->button(QMessageBox::Discard), &QAbstractButton::clicked, this,
                                [this] { start(Stopped::Discard); });
                        question->open();
                    });
    stop_ = make("stopTraining", "&Stop",
                 "Stop after the step in hand. It can be resumed, also after oodscope was closed.",
                 [this] { run_.stop(); });
    openPresent_ = make("openOnPresentSets", "Open on the &present sets",
                        "Score the sets of the main window with the new model.",
                        [this, open] { open(run_.state(), OpenOn::PresentSets); });
    openOwn_ = make(
        "openTrained", {},
        "Close what is open in the main window, and score the validation images and the unknown classes.",
        [this, open] { open(run_.state(), OpenOn::ItsOwnImages); });
    setLook(openOwn_, Look::Primary);
    return makeRow({takeUp_, nullptr, restart_, stop_, start_, openPresent_, openOwn_}, 8);
}

void TrainingWindow::takeUp(const fs::path& resumeFile) {
    pause_.stop();
    std::exchange(forecastStop_, {}).request_stop();
    asking_.supersede([resumeFile] {
        try {
            return Answer{.request = requestIn(resumeFile)};
        } catch (const std::exception& error) {
            return Answer{.problem = shown(error.what())};
        }
    });
}

void TrainingWindow::followRequest() {
    showsRun_ = false;
    std::exchange(forecastStop_, {}).request_stop();
    asking_.abandon();
    const bool hasData = !draft_.request().data.empty();
    panel_->showForecast(std::nullopt,
                         hasData ? "Timing a few steps…"
                         : draft_.request().recipe.head == HeadKind::CalDetr
                             ? "Choose a folder of photos, and their COCO annotations."
                             : "Choose a folder that has a sub-folder of images for each class.",
                         false);
    if (hasData) {
        pause_.start();
    }
    showButtons();
}

void TrainingWindow::forecast() {
    isForecastDue_ = !isVisible();
    if (isForecastDue_) {
        return;
    }
    asking_.supersede([request = draft_.request(), stop = forecastStop_.get_token()] {
        try {
            const fs::path resumeFile = resumeFileOf(request.out);
            return Answer{.forecast = forecastTraining(request, stop),
                          .stopped =
                              isThere(resumeFile) ? std::optional(statusIn(resumeFile)) : std::nullopt};
        } catch (const std::exception& error) {
            return Answer{.problem = shown(error.what())};
        }
    });
}

bool TrainingWindow::focusNextPrevChild(bool forwards) {
    return moveFocusAsLaidOut(*this, forwards);
}

void TrainingWindow::showEvent(QShowEvent* /*event*/) {
    if (isForecastDue_) {
        forecast();
    }
}

void TrainingWindow::start(Stopped stopped) {
    // A file of the suggested name may have appeared since.
    draft_.edit([](TrainingRequest&) {});
    pause_.stop();
    std::exchange(forecastStop_, {}).request_stop();
    asking_.abandon();
    showsRun_ = true;
    userSettings().setValue(lastTrainingKey,
                            QByteArray::fromStdString(resumeFileOf(draft_.request().out).native()));
    run_.start(draft_.request(), stopped);
    stop_->setFocus();
}

void TrainingWindow::followEnd() {
    if (run_.state().stage == TrainingRun::Stage::Done) {
        model_->forgetNames();
    }
    (openOwn_->isHidden() ? start_ : openOwn_)->setFocus();
    show();
    QApplication::alert(this);
}

void TrainingWindow::showButtons() {
    const bool isBusy = run_.isBusy();
    const bool isDone = showsRun_ && run_.state().stage == TrainingRun::Stage::Done;
    const TrainingRequest& request = draft_.request();
    const bool canResume = !isBusy && !isDone && !request.out.empty() && isThere(resumeFileOf(request.out));
    form_->setEnabled(!isBusy);
    takeUp_->setEnabled(!isBusy);
    start_->setText(canResume ? "&Resume" : "&Train");
    start_->setVisible(!isBusy && !isDone);
    start_->setEnabled(!request.data.empty());
    setLook(start_, start_->isEnabled() ? Look::Primary : Look::Roomy);
    restart_->setVisible(canResume);
    stop_->setVisible(isBusy);
    stop_->setEnabled(run_.state().stage != TrainingRun::Stage::Stopping);
    openOwn_->setText(run_.state().result.baseline.empty() ? "&Open the model" : "&Open beside its baseline");
    openOwn_->setVisible(isDone);
    const std::shared_ptr<const Setup>& open = state_.snapshot()->setup;
    openPresent_->setVisible(isDone && open && !std::ranges::all_of(open->sets, &SetSetup::isDemo));
}

} // namespace oodscope
