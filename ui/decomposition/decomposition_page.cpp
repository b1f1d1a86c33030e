#include "ui/decomposition/decomposition_page.h"

#include "pipeline/head_study.h"
#include "ui/common/widgets.h"
#include "ui/decomposition/group_table.h"
#include "ui/decomposition/head_wording.h"
#include "ui/decomposition/open_set_view.h"
#include "ui/decomposition/scatter_plot.h"
#include "ui/plots/legend.h"
#include "ui/state/hints.h"
#include "ui/state/readings.h"

#include <QButtonGroup>
#include <QStackedWidget>

namespace oodscope {

DecompositionPage::DecompositionPage(SharedState& state)
    : Card("scatterCard", {}), state_(state), switches_(new QButtonGroup(this)), views_(new QStackedWidget),
      legend_(new Legend(state)), explanation_(makeParagraph(Look::Caption)),
      partial_(makeLabel(Look::Caution)), openSet_(new OpenSetView(state)), groups_(new GroupTable(state)),
      studying_([this](Study study) { showStudy(std::move(study)); }) {
    setAccessibleName("The model’s head");
    const auto addView = [this](QWidget* view, const QString& title, const QString& explanation) {
        QToolButton* button = makeButton(Look::Quiet, title, explanation);
        button->setObjectName("head:" + title);
        button->setCheckable(true);
        switches_->addButton(button, views_->addWidget(view));
        titleRow()->addWidget(button);
    };
    addView(openSet_, "Open set", "OSCR, macro-F1 and openness against one outlier set.");
    addView(groups_, "By class", "The head’s numbers for each set and class.");
    addView(new ScatterPlot(state), "h against g", "A dot for each image.");
    switches_->button(Scatter)->setChecked(true);
    explanation_->setObjectName("decompositionNote");
    titleRow()->addSpacing(8);
    titleRow()->addWidget(legend_, 100);
    titleRow()->addStretch(1);
    titleRow()->addWidget(partial_);
    addUnderTitle(explanation_);
    setContent(views_);

    connect(switches_, &QButtonGroup::idClicked, this, &DecompositionPage::refresh);
    connect(&state, &SharedState::resultsChanged, this, &DecompositionPage::refresh);
    refresh();
}

void DecompositionPage::refresh() {
    const SnapshotPtr snapshot = state_.snapshot();
    if (const std::optional<HeadReading> reading = headReadingOf(*snapshot);
        reading && std::exchange(reading_, reading) != reading) {
        switches_
            ->button(reading == HeadReading::Placeholder ? OpenSet
                     : reading == HeadReading::Evidence  ? Groups
                                                         : Scatter)
            ->setChecked(true);
    }
    switches_->button(OpenSet)->setVisible(reading_ == HeadReading::Placeholder);
    views_->setCurrentIndex(switches_->checkedId());
    const bool isWanted = isVisible() && views_->currentIndex() != Scatter;
    // Another model's figures must not stand under this one's name, even for a moment.
    if (!isWanted || (studied_ && !sameModel(*studied_, *snapshot))) {
        studying_.abandon();
        studied_.reset();
    }
    if (isWanted && (!studied_ || studied_->revision != snapshot->revision)) {
        studying_.refresh([snapshot] {
            const auto msp = static_cast<std::size_t>(
                std::ranges::find(snapshot->scores, "msp", &ScoreInfo::id) - snapshot->scores.begin());
            Study study{snapshot, studyHead(*snapshot)};
            if (headReadingOf(*snapshot) == HeadReading::Placeholder) {
                study.openSet = openSetFigures(*snapshot, {msp, snapshot->activeScore});
            }
            return study;
        });
    }
    explain();
}

void DecompositionPage::showStudy(Study study) {
    if (!study.head || !sameModel(*study.snapshot, *state_.snapshot())) {
        return;
    }
    studied_ = study.snapshot;
    hasOpenSet_ = !study.openSet.empty();
    openSet_->showFigures(std::move(study.openSet), hasOpenSet_ ? *study.head : HeadStudy());
    groups_->showStudy(std::move(study.snapshot), std::move(*study.head));
    explain();
}

void DecompositionPage::explain() {
    const Snapshot& snapshot = *state_.snapshot();
    const int view = views_->currentIndex();
    QString hint = hintForDecomposition(snapshot);
    if (hint.isEmpty() && view != Scatter && !studied_) {
        hint = "Working it out…";
    } else if (hint.isEmpty() && view == OpenSet && !hasOpenSet_) {
        hint = "For OSCR and macro-F1, add an id set with a sub-folder for each class, and the unknown "
               "classes as an ood set.";
    }
    setHint(hint);
    legend_->setVisible(view == Scatter);
    showText(explanation_,
             headExplanation(snapshot, view == Scatter ? HeadReading::Quotient
                                                       : reading_.value_or(HeadReading::Quotient)));
    showText(partial_, studied_ ? partialMark(totalCounts(*studied_)) : QString());
}

} // namespace oodscope
