#include "ui/compare/pool_fit_card.h"

#include "ui/common/text_table.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/compare/figures.h"
#include "ui/compare/pool_fit_plot.h"

namespace oodscope {

PoolFitCard::PoolFitCard(CompareState& state, std::function<void(ImageRef)> inspect)
    : Card("poolFitCard", "Base score and its linear fit"), state_(state),
      plot_(new PoolFitPlot(state.shared(), std::move(inspect))),
      gains_(new TextTable(TextTable::Kind::Columns)) {
    gains_->setObjectName("poolGains");
    auto* content = new QWidget;
    QVBoxLayout* layout = makeColumn({plot_, gains_}, 8);
    layout->setStretch(0, 1);
    content->setLayout(layout);
    setContent(content);
    connect(&state, &CompareState::changed, this, &PoolFitCard::refresh);
    connect(&state, &CompareState::outliersChanged, plot_, &PoolFitPlot::invalidate);
    refresh();
}

void PoolFitCard::refresh() {
    const ComparisonCache& results = state_.results(0);
    const Snapshot& snapshot = results.snapshot();
    const std::size_t score = pooledScoreToShow(snapshot);
    const ScoreInfo& info = snapshot.scores[score];
    setHint(!info.unavailable.empty() ? shown(info.unavailable)
            : info.isReady            ? QString()
                                      : shown(info.title) + " is being worked out…");

    const QString explanation = "What the fit adds to the base score’s AUROC, or takes from it, in points.";
    std::vector<TextTable::Row> rows{{{"AUROC, %", "Base", "Fit", "Change"}, explanation}};
    const std::size_t base = rtlBaseOf(snapshot);
    const SetView* chosen = state_.shared().outlierSet();
    for (const Comparison& fitted : results.of(score)) {
        const Comparison* plain = against(results.of(base), fitted.outliers);
        if (plain != nullptr && !results.isOutdated(score) && !results.isOutdated(base)) {
            const double before = plain->figures.auroc.value;
            const double after = fitted.figures.auroc.value;
            rows.push_back({{shown(snapshot.find(fitted.outliers)->name), pointsText(before),
                             pointsText(after), gainText(after - before)},
                            explanation,
                            chosen != nullptr && chosen->id == fitted.outliers});
        }
    }
    gains_->setRows(std::move(rows));
}

} // namespace oodscope
