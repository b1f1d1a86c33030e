#include "ui/training/progress_panel.h"

#include "ui/common/card.h"
#include "ui/common/figure.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/plots/legend.h"
#include "ui/training/learning_plot.h"

namespace oodscope {
namespace {

constexpr int barSteps = 1000;

QString headlineOf(const TrainingRun::State& run) {
    using enum TrainingRun::Stage;
    switch (run.stage) {
    case Reading:
        return "Reading the images…";
    case Training:
        return run.status.models.size() <= 1 && !run.request.baseline.empty()
                   ? "Training the baseline first"
                   : "Training " + shownName(run.request.out);
    case Stopping:
        return "Stopping…";
    case Stopped:
        return run.plan ? "Stopped. Resume goes on from this step." : "Stopped.";
    case Done:
        return "Wrote " + shownName(run.request.out);
    default:
        return "Training failed";
    }
}

QString textOf(const TrainingPlan& plan) {
    return QString("%1 with %2, on the %3. %4 of %5 classes at %6 × %7 px; %8 more for validation%9.")
        .arg(shown(plan.architecture), countText(plan.parameters, "weight"), shown(plan.device),
             countText(plan.images, "image"), countText(plan.classes), QString::number(plan.size.width),
             QString::number(plan.size.height),
             plan.validationImages > 0 ? countText(plan.validationImages) : "no",
             plan.unknownImages > 0 ? ", and " + countText(plan.unknownImages) + " of unknown classes" : "");
}

} // namespace

ProgressPanel::ProgressPanel(SharedState& state)
    : headline_(makeParagraph(Look::Heading)), plan_(makeParagraph(Look::Muted)),
      notes_(makeParagraph(Look::Caution)), problem_(makeParagraph(Look::Flagged)),
      forecast_(new Figure("trainingForecast", "It will take about",
                           "From a few steps that were timed on this computer just now.")),
      epoch_(new Figure("trainingEpoch", "Epochs done", "An epoch is one pass over the training images.")),
      loss_(
          new Figure("trainingLoss", "Training loss", "The mean of the head’s loss over the latest epoch.")),
      accuracy_(new Figure("validationAccuracy", "Validation accuracy",
                           "The share of the images kept aside that is classified right.")),
      left_(new Figure("trainingLeft", "Time left", "At the speed of the steps so far.")),
      bar_(new QProgressBar), legend_(new Legend),
      plots_{new LearningPlot(state, &LossAndAccuracy::loss),
             new LearningPlot(state, &LossAndAccuracy::accuracy)},
      cards_{new Card("lossCard", "Loss"), new Card("accuracyCard", "Accuracy")} {
    headline_->setObjectName("trainingHeadline");
    plan_->setObjectName("trainingPlan");
    notes_->setObjectName("trainingNotes");
    problem_->setObjectName("trainingProblem");
    introduce(bar_, "trainingBar", "Progress of the training", {});
    bar_->setRange(0, barSteps);
    bar_->setTextVisible(false);

    QFrame* summary = makeFrame(Look::Card);
    QVBoxLayout* rows = makeColumn({headline_, plan_, problem_, notes_});
    rows->addLayout(makeRow({forecast_, epoch_, loss_, accuracy_, left_, nullptr}, 20));
    rows->addWidget(bar_);
    rows->setContentsMargins(12, 10, 12, 10);
    summary->setLayout(rows);
    QVBoxLayout* layout = makeColumn({summary}, 8);
    for (std::size_t index = 0; index < cards_.size(); ++index) {
        cards_.at(index)->setContent(plots_.at(index));
        layout->addWidget(cards_.at(index), 1);
    }
    cards_[0]->titleRow()->addSpacing(8);
    cards_[0]->titleRow()->addWidget(legend_, 1);
    setLayout(layout);
}

void ProgressPanel::showForecast(const std::optional<TrainingForecast>& forecast, const QString& message,
                                 bool isProblem) {
    headline_->setText(forecast ? "Ready to train" : isProblem ? "This cannot be trained yet" : message);
    showText(problem_, isProblem ? message : QString());
    showPlan(forecast ? std::optional(forecast->plan) : std::nullopt, {});
    forecast_->display(forecast ? durationText(forecast->seconds) : QString());
    showStatus({}, {});
}

void ProgressPanel::showResumable(const TrainingStatus& status, const std::filesystem::path& out) {
    headline_->setText("A stopped training is ready to go on");
    forecast_->display({});
    showStatus(status, shownName(out));
}

void ProgressPanel::showRun(const TrainingRun::State& run) {
    headline_->setText(headlineOf(run));
    showText(problem_, shown(run.failure));
    showPlan(run.plan, run.result.notes);
    forecast_->display({});
    showStatus(run.status, shownName(run.request.out));
    if (run.stage == TrainingRun::Stage::Failed || run.stage == TrainingRun::Stage::Done) {
        left_->display({});
    }
}

void ProgressPanel::showPlan(const std::optional<TrainingPlan>& plan,
                             const std::vector<std::string>& laterNotes) {
    showText(plan_, plan ? textOf(*plan) : QString());
    QStringList notes;
    if (plan && !plan->leftOut.empty()) {
        const Problem& first = plan->leftOut.front();
        notes << QString("Left out: %1. The first is %2, since %3.")
                     .arg(countText(plan->leftOut.size(), "file"), shownName(first.path),
                          shown(first.reason));
    }
    notes << shownLines(plan ? plan->notes : std::vector<std::string>()) << shownLines(laterNotes);
    notes.removeAll(QString());
    showText(notes_, notes.join('\n'));
}

void ProgressPanel::showStatus(const TrainingStatus& status, const QString& caption) {
    const TrainingProgress progress =
        status.models.empty() ? TrainingProgress() : status.models.back().progress;
    const EpochReport* last = progress.epochs.empty() ? nullptr : &progress.epochs.back();
    epoch_->display(status.models.empty() ? QString() : countText(progress.epochs.size()),
                    QString("of %1").arg(status.epochs));
    loss_->display(progress.steps > 0 ? fixedText(progress.sums.loss / static_cast<double>(progress.steps), 3)
                   : last != nullptr  ? fixedText(last->training.loss, 3)
                                      : QString());
    accuracy_->display(last != nullptr && last->validation ? percentText(last->validation->accuracy)
                                                           : QString());
    left_->display(status.secondsLeft ? durationText(*status.secondsLeft) : QString());
    bar_->setVisible(!status.models.empty());
    bar_->setValue(static_cast<int>(status.done * barSteps));
    for (std::size_t index = 0; index < cards_.size(); ++index) {
        plots_.at(index)->showStatus(status, caption);
        cards_.at(index)->setHint(status.done > 0 ? "" : "The curves are drawn here as the training goes.");
    }
    legend_->setEntries(plots_[0]->legendEntries());
}

} // namespace oodscope
