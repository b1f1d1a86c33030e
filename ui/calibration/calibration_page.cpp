#include "ui/calibration/calibration_page.h"

#include "ui/calibration/reliability_plot.h"
#include "ui/common/card.h"
#include "ui/common/figure.h"
#include "ui/common/set_chooser.h"
#include "ui/common/text_table.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/state/hints.h"
#include "ui/state/readings.h"

#include <QSpinBox>

namespace oodscope {

CalibrationPage::CalibrationPage(SharedState& state)
    : state_(state), diagram_(new Card("reliabilityCard", "Reliability")), controls_(new QWidget),
      set_(new SetChooser(state,
                          [this](SetId set) {
                              chosen_ = set;
                              refresh();
                          })),
      bins_(new QSpinBox), plot_(new ReliabilityPlot(state)), summary_(makeFrame(Look::Card)),
      ece_(
          new Figure("ece", "Expected calibration error (ECE)",
                     "The mean gap between confidence and accuracy, beside what a perfectly calibrated model "
                     "would show by chance on this many images.")),
      figures_(new TextTable(TextTable::Kind::Facts)), partial_(makeLabel(Look::Caution)) {
    introduce(set_, "calibrationSet", "Labelled set",
              "The labelled set that the diagram and figures describe.");
    introduce(bins_, "bins", "Number of bins", "How many equal bins of confidence the diagram and ECE use.");
    bins_->setRange(2, 40);
    bins_->setSuffix(" bins");
    bins_->setKeyboardTracking(false);
    bins_->setValue(state.snapshot()->bins);
    connect(bins_, &QSpinBox::valueChanged, this, [this](int bins) { state_.session().chooseBins(bins); });
    controls_->setLayout(makeRow({set_, bins_}));
    diagram_->titleRow()->addStretch();
    diagram_->titleRow()->addWidget(controls_);
    diagram_->setContent(plot_);

    partial_->setMinimumWidth(1);
    figures_->setObjectName("calibrationFigures");
    QWidget* scrolling = makeScrolling(makeColumn({ece_, figures_, partial_, nullptr}, 8));
    scrolling->setAccessibleName("Calibration figures");
    summary_->setLayout(makeColumn({scrolling}));
    summary_->layout()->setContentsMargins(12, 10, 12, 6);
    summary_->setFixedWidth(15 * fontMetrics().height());
    setLayout(makeRow({diagram_, summary_}, 8));

    connect(&state, &SharedState::resultsChanged, this, &CalibrationPage::refresh);
    refresh();
}

void CalibrationPage::refresh() {
    const Snapshot& snapshot = *state_.snapshot();
    const auto labelled = setsWhere(snapshot, [](const SetView& set) { return set.calibration.has_value(); });
    summary_->setVisible(!labelled.empty());
    controls_->setVisible(!labelled.empty());
    if (!labelled.empty()) {
        // Training images flatter the model, so they come up last.
        const SetView* set = std::ranges::max(labelled, {}, [this](const SetView* candidate) {
            return std::tuple(chosen_ == candidate->id, candidate->role == Role::Id,
                              candidate->role != Role::Fit);
        });
        set_->offer(labelled, set);
        plot_->showSet(set->id);
        showFigures(*set);
    }
    diagram_->setHint(hintForCalibration(snapshot));
}

void CalibrationPage::showFigures(const SetView& set) {
    const Calibration& figures = *set.calibration;
    ece_->display(fixedText(figures.ece, 4), "noise floor " + fixedText(figures.eceNoiseFloor, 4));
    figures_->setRows({
        {{"Accuracy", percentText(figures.accuracy, 2)},
         "The share of labelled images that the model gets right."},
        {{"Mean confidence", percentText(figures.meanConfidence, 2)},
         "The accuracy that the model claims: above the true one, it is overconfident."},
        {{"Largest gap (MCE)", fixedText(figures.mce, 4)},
         "The gap between confidence and accuracy in the worst bin."},
        {{"Adaptive ECE", fixedText(figures.adaptiveEce, 4)},
         "ECE over bins that hold equal numbers of images."},
        {{"Class-wise ECE", fixedText(figures.classwiseEce, 4)},
         "ECE of each class’s probability, averaged."},
        {{"NLL", fixedText(figures.nll, 4)}, "The mean of minus the log of the true class’s probability."},
        {{"Brier score", fixedText(figures.brier, 4)},
         "The mean squared error of the probabilities, summed over classes."},
        {{"Labelled images", countText(figures.count)}, "How many images these figures rest on."},
    });
    showText(partial_, partialMark(set.counts));
}

} // namespace oodscope
