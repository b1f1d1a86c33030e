#include "ui/calibration/calibration_page.h"

#include "ui/calibration/confusion_plot.h"
#include "ui/calibration/figure_rows.h"
#include "ui/calibration/reliability_plot.h"
#include "ui/calibration/temperature_control.h"
#include "ui/common/card.h"
#include "ui/common/set_chooser.h"
#include "ui/common/view_buttons.h"
#include "ui/common/wording.h"
#include "ui/plots/legend.h"
#include "ui/state/hints.h"
#include "ui/state/readings.h"

#include <QSlider>

namespace oodscope {

CalibrationPage::CalibrationPage(SharedState& state)
    : state_(state), seen_(state.snapshot()), diagram_(new Card("reliabilityCard", {})),
      controls_(new QWidget), set_(new SetChooser(state,
                                                  [this](SetId set) {
                                                      chosen_ = set;
                                                      refresh();
                                                  })),
      binning_(new QComboBox), binSlider_(new QSlider(Qt::Horizontal)), binCount_(makeLabel()),
      legend_(new Legend), reliability_(new ReliabilityPlot(state)), confusion_(new ConfusionPlot(state)),
      summary_(makeFrame(Look::Card)), temperature_(new TemperatureControl(state, [this] { ask(); })),
      figures_(new TextTable(TextTable::Kind::Columns)), notes_(makeParagraph(Look::Caption)),
      partial_(makeParagraph(Look::Caution)),
      bins_(binSlider_, [&state](int bins) { state.session().chooseBins(bins); }),
      runner_([this](const StudyPtr& study) { showStudy(study); }) {
    buildDiagram();
    buildSummary();
    setLayout(makeRow({diagram_, summary_}, 8));
    connect(&state, &SharedState::resultsChanged, this, &CalibrationPage::refresh);
    refresh();
}

QWidget* CalibrationPage::makeReliabilityView() {
    introduce(
        binning_, "binning", "Kind of bins",
        "Equal-width bins split the range of confidence evenly; equal-count bins split the images evenly.");
    binning_->addItems({"Equal width", "Equal count"});
    setLook(binning_, Look::Quiet);
    connect(binning_, &QComboBox::currentIndexChanged, this, &CalibrationPage::ask);
    introduce(binSlider_, "bins", "Number of bins", "How many bins the diagram and every ECE use.");
    binSlider_->setRange(1, Snapshot::mostBins);
    binSlider_->setPageStep(5);
    connect(binSlider_, &QAbstractSlider::valueChanged, this, [this](int bins) {
        bins_.edit(bins);
        ask();
    });
    binCount_->setObjectName("binCount");
    binCount_->setMinimumWidth(fontMetrics().horizontalAdvance(countText(Snapshot::mostBins, "bin")));

    auto* view = new QWidget;
    QVBoxLayout* rows = makeColumn({legend_, reliability_}, 1);
    rows->addLayout(makeRow({binning_, binSlider_, binCount_}, 8));
    view->setLayout(rows);
    return view;
}

void CalibrationPage::buildDiagram() {
    auto* views = new QStackedWidget;
    introduce(set_, "calibrationSet", "Labelled set",
              "The labelled set that the plots and figures describe.");
    controls_->setLayout(makeRow(
        {offerView(views, makeReliabilityView(), "Reliability", "Show accuracy against confidence."),
         offerView(views, confusion_, "Confusion", "Show which classes are taken for which."), nullptr, set_},
        2));
    diagram_->setAccessibleName("Calibration plots");
    diagram_->titleRow()->addWidget(controls_);
    diagram_->setContent(views);
}

void CalibrationPage::buildSummary() {
    figures_->setObjectName("calibrationFigures");
    notes_->setObjectName("calibrationNotes");
    QWidget* scrolling = makeScrolling(makeColumn({partial_, notes_, figures_, nullptr}, 3));
    scrolling->setAccessibleName("Calibration figures");
    summary_->setLayout(makeColumn({temperature_, scrolling}, 0));
    summary_->layout()->setContentsMargins(10, 6, 10, 4);
    QFont stressed = font();
    stressed.setBold(true);
    summary_->setFixedWidth(fontMetrics().horizontalAdvance("Class-wise ECE") +
                            2 * QFontMetrics(stressed).horizontalAdvance("0.0000") +
                            2 * fontMetrics().horizontalAdvance("00.00 %") + 76);
}

void CalibrationPage::refresh() {
    const SnapshotPtr before = std::exchange(seen_, state_.snapshot());
    const auto labelled = setsWhere(*seen_, [](const SetView& set) { return set.calibration.has_value(); });
    summary_->setVisible(!labelled.empty());
    controls_->setVisible(!labelled.empty());
    std::optional<SetId> wanted;
    if (!labelled.empty()) {
        // Training images flatter the model, so they come up last.
        const SetView* set = std::ranges::max(labelled, {}, [this](const SetView* candidate) {
            return std::tuple(chosen_ == candidate->id, candidate->role == Role::Id,
                              candidate->role != Role::Fit);
        });
        set_->offer(labelled, set);
        wanted = set->id;
    }
    // Another set's or model's figures must not stand under this one's name, even for a moment.
    if (std::exchange(shown_, wanted) != wanted || !sameModel(*before, *seen_) || !isVisible()) {
        runner_.abandon();
        showStudy(nullptr);
    }
    diagram_->setHint(hintForCalibration(*seen_));
    bins_.follow(seen_->bins);
    const QSignalBlocker quiet(binSlider_);
    binSlider_->setValue(bins_.value());
    ask();
}

void CalibrationPage::ask() {
    binCount_->setText(countText(bins_.value(), "bin"));
    if (shown_ && isVisible()) {
        runner_.ask(seen_, {*shown_, allBinnings.at(binning_->currentIndex()), bins_.value(),
                            temperature_->temperature()});
    }
}

void CalibrationPage::showStudy(const StudyPtr& study) {
    reliability_->showStudy(study);
    confusion_->showStudy(study);
    legend_->setEntries(reliability_->legendEntries());
    figures_->setRows(study ? figureRows(*study) : std::vector<TextTable::Row>());
    showText(notes_, study ? shownLines(study->notes) : "Measuring…");
    showText(partial_, study ? partialMark(study->set().counts) : QString());
}

} // namespace oodscope
