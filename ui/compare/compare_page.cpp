#include "ui/compare/compare_page.h"

#include "ui/common/set_chooser.h"
#include "ui/common/widgets.h"
#include "ui/compare/curve_plot.h"
#include "ui/compare/missing_sets_card.h"
#include "ui/compare/pool_fit_card.h"
#include "ui/compare/scores_card.h"
#include "ui/state/hints.h"
#include "ui/state/readings.h"

#include <QSplitter>

namespace oodscope {
namespace {

constexpr int cardGap = 8;

QWidget* makeCurves(CompareState& compare) {
    auto* roc = new Card("rocCurvesCard", "ROC");
    roc->setContent(new CurvePlot(compare, std::nullopt));
    roc->setHint({});

    auto* plot = new CurvePlot(compare, Positives::Outliers);
    auto* positives = new QComboBox;
    introduce(positives, "positives", "Positives", "Which side the curve tries to find.");
    setLook(positives, Look::Quiet);
    positives->addItems({"of ID", "of outliers"});
    positives->setCurrentIndex(static_cast<int>(Positives::Outliers));
    QObject::connect(positives, &QComboBox::currentIndexChanged, plot,
                     [plot](int index) { plot->showPositives(static_cast<Positives>(index)); });
    auto* pr = new Card("prCurvesCard", "Precision and recall");
    pr->titleRow()->addStretch();
    pr->titleRow()->addWidget(positives);
    pr->setContent(plot);
    pr->setHint({});

    auto* curves = new QWidget;
    QVBoxLayout* layout = makeColumn({roc, pr}, cardGap);
    layout->setStretch(0, 1);
    layout->setStretch(1, 1);
    curves->setLayout(layout);
    return curves;
}

} // namespace

ComparePage::ComparePage(SharedState& state, std::function<void(ImageRef)> inspect)
    : compare_(new CompareState(state, this)) {
    setObjectName("comparePage");
    auto* columns = new QSplitter;
    columns->setHandleWidth(cardGap);
    columns->setChildrenCollapsible(false);
    columns->addWidget(new ScoresCard(*compare_));
    columns->addWidget(makePlots(std::move(inspect)));
    // Both are more than any screen has, so only their ratio counts.
    columns->setSizes({6700, 3300});
    addWidget(new MissingSetsCard(state));
    addWidget(columns);
    connect(compare_, &CompareState::changed, this,
            [this, &state] { setCurrentIndex(hintForDetection(*state.snapshot()).isEmpty() ? 1 : 0); });
}

QWidget* ComparePage::makePlots(std::function<void(ImageRef)> inspect) {
    SharedState& state = compare_->shared();
    auto* views = new QStackedWidget;
    views->addWidget(makeCurves(*compare_));
    views->addWidget(new PoolFitCard(*compare_, std::move(inspect)));

    auto* outliers = new SetChooser(state, [&state](SetId set) { state.chooseOutlierSet(set); });
    introduce(outliers, "curveOutliers", "Outliers to plot", "The outlier set that the plots are against.");
    QToolButton* curves = makeButton(Look::Quiet, "Curves", "ROC and precision-recall curves.");
    QToolButton* fit = makeButton(Look::Quiet, "RTL fit", "The base score against its linear fit.");
    curves->setObjectName("showCurves");
    fit->setObjectName("showPoolFit");
    for (QToolButton* button : {curves, fit}) {
        button->setCheckable(true);
        button->setAutoExclusive(true);
    }
    curves->setChecked(true);
    connect(fit, &QToolButton::toggled, views, [views](bool on) { views->setCurrentIndex(on ? 1 : 0); });
    connect(compare_, &CompareState::changed, this, [=, &state, wasPooled = false]() mutable {
        const Snapshot& snapshot = *state.snapshot();
        outliers->offer(setsWhere(snapshot, [](const SetView& set) { return set.detection.has_value(); }),
                        state.outlierSet());
        const bool pooled = snapshot.scores[snapshot.chosenScore].kind == ScoreKind::Pooled;
        if (std::exchange(wasPooled, pooled) != pooled) {
            (pooled ? fit : curves)->setChecked(true);
        }
    });

    QHBoxLayout* choices = makeRow({outliers, curves, fit}, 4);
    choices->setStretch(0, 1);
    QVBoxLayout* layout = makeColumn({views});
    layout->insertLayout(0, choices);
    auto* plots = new QWidget;
    plots->setLayout(layout);
    return plots;
}

void ComparePage::showEvent(QShowEvent* event) {
    QStackedWidget::showEvent(event);
    compare_->setWatched(true);
}

void ComparePage::hideEvent(QHideEvent* event) {
    QStackedWidget::hideEvent(event);
    compare_->setWatched(false);
}

} // namespace oodscope
