#include "ui/threshold/accuracy_view.h"

#include "ui/common/card.h"
#include "ui/common/figure.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/state/hints.h"
#include "ui/threshold/rate_text.h"
#include "ui/threshold/risk_plot.h"

namespace oodscope {
namespace {

void showAccuracy(Figure* figure, Accuracy accuracy) {
    const auto share = accuracy.share();
    figure->display(share ? percentText(share->value) : QString(),
                    share ? boundsText(*share) + " of " + countText(accuracy.images) : QString());
}

} // namespace

AccuracyView::AccuracyView(SharedState& state)
    : StudyView(state), curveCard_(new Card("riskCard", "Risk and coverage")),
      figuresCard_(new Card("accuracyCard", "Accuracy")), plot_(new RiskPlot(state)),
      accepted_(
          new Figure("acceptedAccuracy", "Among accepted images",
                     "The share of the accepted, labelled id images that the model gets right, with its "
                     "95 % interval; accepted outliers are not counted.")),
      flagged_(
          new Figure("flaggedAccuracy", "Among flagged images",
                     "The share of the flagged, labelled id images that the model would have got right.")),
      all_(new Figure("allAccuracy", "With no threshold",
                      "The share of all labelled id images that the model gets right.")) {
    curveCard_->setContent(plot_);
    auto* figures = new QWidget;
    figures->setLayout(makeColumn({accepted_, flagged_, all_, nullptr}, 10));
    figuresCard_->setContent(figures);
    figuresCard_->setHint({});
    figuresCard_->setMinimumWidth(16 * fontMetrics().height());
    QHBoxLayout* layout = makeRow({curveCard_, figuresCard_}, 8);
    layout->setStretch(0, 1);
    setLayout(layout);
}

void AccuracyView::refresh() {
    // The curve needs no threshold, and shows what a cap that no cut meets would have to be.
    QString missing = hintForScores(*state().snapshot());
    if (missing.isEmpty() && study() == nullptr) {
        missing = "Working it out…";
    } else if (missing.isEmpty() && study()->riskCurve().empty()) {
        missing =
            "Accuracy needs labels. Add an id folder with a sub-folder for each class, named as the model "
            "names it.";
    }
    curveCard_->setHint(missing);
    figuresCard_->setVisible(missing.isEmpty());
    if (!missing.isEmpty()) {
        plot_->forget();
        return;
    }
    plot_->display(*study());
    const auto cut = state().threshold();
    const AccuracyAtCut accuracy = study()->accuracyAt(cut.value_or(0));
    showAccuracy(accepted_, cut ? accuracy.accepted : Accuracy());
    showAccuracy(flagged_, cut ? accuracy.flagged : Accuracy());
    showAccuracy(all_, accuracy.all);
}

} // namespace oodscope
