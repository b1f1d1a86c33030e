#include "ui/boxes/box_parts.h"
#include "ui/boxes/box_tables_card.h"
#include "ui/boxes/box_wording.h"
#include "ui/common/card.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/plots/legend.h"
#include "ui/plots/reliability_diagram.h"
#include "ui/theme/theme.h"

#include <QSpinBox>

namespace oodscope {
namespace {

class BoxReliabilityPlot : public ReliabilityDiagram {
public:
    explicit BoxReliabilityPlot(BoxState& boxes)
        : ReliabilityDiagram(
              boxes.shared(), "boxReliability", "Detection reliability diagram",
              "Bars show how many boxes are matched at each confidence. A calibrated detector’s dots lie on "
              "the dashed line. Click a bin, or use the arrow keys, to see its boxes."),
          boxes_(boxes) {
        connect(&boxes, &BoxState::studied, this, &BoxReliabilityPlot::invalidate);
        connect(&boxes, &BoxState::filterChanged, this, &BoxReliabilityPlot::redrawMarks);
    }

protected:
    Content content() const override {
        Content shown{.rateName = "Precision", .heading = "Boxes", .count = boxCountText};
        if (const ShownBoxes* study = boxes_.study().get(); study != nullptr && study->figures.own) {
            const BoxFigures& figures = study->figures;
            shown.bins = figures.latest()->bins;
            shown.rates = figures.latest()->precisions;
            shown.before = figures.calibrated ? figures.own->bins : std::span<const ReliabilityBin>();
            shown.colour = study->table->set ? state().colourOf(*study->table->set) : colours().accent;
        }
        return shown;
    }

    std::optional<int> pickedBin() const override { return boxes_.filter().bin; }
    void pickBin(int bin) override { boxes_.setFilter({.bin = bin}); }

    QString savedCaption() const override {
        const ShownBoxes* study = boxes_.study().get();
        if (study == nullptr || !study->figures.own) {
            return {};
        }
        const BoxReliability& latest = *study->figures.latest();
        return QString("%1 · %2 · %3 with a score of at least %4, at an IoU of %5\nD-ECE %6 (noise floor "
                       "%7). Calibrator: %8.")
            .arg(
                shown(study->inputs().name), shown(study->table->name), boxCountText(latest.boxes),
                fixedText(study->settings.leastScore, 2), fixedText(study->settings.leastIou, 2),
                fixedText(latest.dEce, 3), fixedText(latest.noiseFloor, 3),
                shown(nameOf(study->figures.calibrated ? study->settings.calibrator : CalibratorKind::None)));
    }

private:
    BoxState& boxes_;
};

QSpinBox* makeBinsBox(BoxState& state) {
    auto* bins = new QSpinBox;
    introduce(bins, "boxBins", "Number of bins", "How many bins the diagram and D-ECE use.");
    bins->setRange(1, Snapshot::mostBins);
    bins->setSuffix(" bins");
    bins->setKeyboardTracking(false);
    QObject::connect(bins, &QSpinBox::valueChanged, &state, [&state](int count) {
        BoxSettings settings = state.settings();
        settings.bins = count;
        state.choose(settings);
    });
    QObject::connect(&state, &BoxState::studied, bins, [bins, &state] {
        const QSignalBlocker quiet(bins);
        bins->setValue(state.settings().bins);
    });
    return bins;
}

} // namespace

QWidget* makeBoxCalibrationView(BoxState& state, CompareState& compare) {
    auto* card = new Card("boxReliabilityCard", {});
    auto* legend = new Legend;
    auto* plot = new BoxReliabilityPlot(state);
    QWidget* tables = makeBoxTablesCard(state, compare);
    card->setAccessibleName("Detection reliability diagram");
    card->titleRow()->addWidget(legend, 1);
    card->titleRow()->addWidget(makeBinsBox(state));
    card->setContent(plot);
    QObject::connect(&state, &BoxState::studied, card, [=, &state] {
        const ShownBoxes* study = state.study().get();
        const bool isLabelled = study != nullptr && study->table->isLabelled();
        legend->setEntries(plot->legendEntries());
        tables->setVisible(isLabelled);
        card->setHint(study == nullptr ? "Reading the boxes…"
                      : !isLabelled
                          ? "Calibration needs labels. Drop the COCO annotations of an id or audit set."
                      : !study->figures.own ? "No box that the annotations can judge reaches the score."
                                            : "");
    });
    auto* view = new QWidget;
    QHBoxLayout* layout = makeRow({card, tables}, 8);
    card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    tables->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    layout->setStretch(0, 1);
    layout->setStretch(1, 1);
    view->setLayout(layout);
    return view;
}

} // namespace oodscope
