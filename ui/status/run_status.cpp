#include "ui/status/run_status.h"

#include "ui/commands.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/state/readings.h"

#include <QAction>
#include <QProgressBar>

namespace oodscope {
namespace {

QString activityText(const Snapshot& snapshot) {
    const Progress& progress = snapshot.progress;
    const QString extent = countText(progress.done) + " of " + countText(progress.total, "image");
    const bool stoppedEarly = progress.done < progress.total;
    switch (progress.activity) {
    case Activity::LoadingModel:
        return "Loading " + shown(progress.subject);
    case Activity::Scanning:
        return "Looking for images in " + shown(progress.subject);
    case Activity::Scoring:
        return "Scoring: " + extent;
    case Activity::Analysing:
        return "Working out " + shown(progress.subject);
    case Activity::Paused:
        return stoppedEarly ? "Paused at " + extent : "Paused";
    case Activity::Cancelled:
        return stoppedEarly ? "Cancelled at " + extent : "Cancelled";
    case Activity::Idle:
        break;
    }
    const std::size_t scored = totalCounts(snapshot).scored;
    return scored > 0 ? countText(scored, "image") + " scored" : "Ready";
}

QString paceText(const Progress& progress) {
    QStringList parts;
    if (progress.activity == Activity::Scoring) {
        if (const double rate = progress.imagesPerSecond; rate > 0) {
            parts << (rate < 10 ? fixedText(rate, 1) : countText(qRound64(rate))) + " images/s";
        }
        if (progress.secondsLeft) {
            parts << durationText(*progress.secondsLeft) + " left";
        }
    } else if (progress.activity == Activity::Analysing) {
        parts << percentText(progress.analysed, 0);
    } else if (progress.activity == Activity::Idle && progress.fromCache > 0) {
        parts << countText(progress.fromCache) + " from the cache";
    }
    return parts.join(" · ");
}

QString problemsText(const SetCounts& counts) {
    if (counts.failed == 0) {
        return countText(counts.skipped, "file") + " skipped";
    }
    return countText(counts.failed, "file") + " failed" +
           (counts.skipped > 0 ? ", " + countText(counts.skipped) + " skipped" : QString());
}

/// A button that is there only while its action can be taken.
QToolButton* makeOffer(QAction* action, Look look) {
    QToolButton* button = makeButton(look, {}, {});
    button->setObjectName(action->objectName() + "Button");
    button->setDefaultAction(action);
    button->setHidden(!action->isEnabled());
    QObject::connect(action, &QAction::enabledChanged, button, &QWidget::setVisible);
    return button;
}

} // namespace

RunStatus::RunStatus(SharedState& state, const Commands& commands)
    : state_(state), activity_(new ElidedLabel(Look::Muted)), progress_(new QProgressBar),
      pace_(makeLabel(Look::Muted)), problems_(commands.problems) {
    setSizeGripEnabled(false);
    activity_->setObjectName("activity");
    introduce(progress_, "progress", "Progress", {});
    progress_->setTextVisible(false);
    progress_->setFixedWidth(180);

    // The buttons stand to the right, where changing text does not move them.
    auto* run = new QWidget;
    run->setLayout(makeRow({progress_, activity_, pace_, nullptr}, 14));
    run->layout()->setContentsMargins(8, 0, 0, 0);
    auto* offers = new QWidget;
    QHBoxLayout* row =
        makeRow({makeOffer(commands.problems, Look::Link), makeOffer(commands.pause, Look::Plain),
                 makeOffer(commands.resume, Look::Plain), makeOffer(commands.cancel, Look::Plain)});
    row->setContentsMargins(0, 0, 6, 0);
    offers->setLayout(row);
    offers->setMinimumHeight(fontMetrics().height() + 10);
    addWidget(run, 1);
    addPermanentWidget(offers);

    connect(&state, &SharedState::progressChanged, this, &RunStatus::refresh);
    refresh();
}

void RunStatus::refresh() {
    const Snapshot& snapshot = *state_.snapshot();
    const Progress& progress = snapshot.progress;
    activity_->setText(activityText(snapshot));
    pace_->setText(paceText(progress));
    problems_->setIconText(problemsText(totalCounts(snapshot)));

    constexpr int steps = 1000;
    const bool endless =
        progress.activity == Activity::LoadingModel || progress.activity == Activity::Scanning;
    progress_->setVisible(progress.activity != Activity::Idle);
    progress_->setMaximum(endless ? 0 : steps);
    progress_->setValue(
        progress.activity == Activity::Analysing
            ? qRound(steps * progress.analysed)
            : static_cast<int>(steps * progress.done / std::max<std::size_t>(progress.total, 1)));
}

} // namespace oodscope
