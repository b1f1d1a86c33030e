#include "ui/threshold/scores_view.h"

#include "ui/common/card.h"
#include "ui/common/widgets.h"
#include "ui/plots/legend.h"
#include "ui/state/hints.h"
#include "ui/threshold/roc_plot.h"
#include "ui/threshold/score_histogram.h"

namespace oodscope {

ScoresView::ScoresView(SharedState& state) {
    auto* scores = new Card("histogramCard", "Scores");
    scores->titleRow()->addSpacing(8);
    scores->titleRow()->addWidget(new Legend(state), 1);
    scores->setContent(new ScoreHistogram(state));

    auto* roc = new Card("rocCard", "ROC");
    QToolButton* missed =
        makeButton(Look::Link, "Missed outliers", "Show the outliers of the chosen set that are accepted.");
    missed->setObjectName("missedOutliers");
    connect(missed, &QToolButton::clicked, this,
            [&state] { state.setFilter({.set = state.outlierSet()->id, .accepted = true}); });
    roc->titleRow()->addStretch();
    roc->titleRow()->addWidget(missed);
    roc->setContent(new RocPlot(state));

    QHBoxLayout* layout = makeRow({scores, roc}, 8);
    layout->setStretch(0, 8);
    layout->setStretch(1, 5);
    setLayout(layout);

    const auto refresh = [=, &state] {
        scores->setHint(hintForScores(*state.snapshot()));
        roc->setHint(hintForDetection(*state.snapshot()));
        missed->setVisible(state.outlierSet() != nullptr && state.threshold());
    };
    connect(&state, &SharedState::verdictsChanged, this, refresh);
    refresh();
}

} // namespace oodscope
