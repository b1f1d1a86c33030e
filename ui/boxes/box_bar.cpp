#include "ui/boxes/box_parts.h"
#include "ui/common/figure.h"
#include "ui/common/set_chooser.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/state/hints.h"
#include "ui/threshold/rate_text.h"

#include <QSlider>

namespace oodscope {
namespace {

/// Precision leaves some boxes out, and would otherwise not agree with the counts.
QString remarkOnKept(const ShownBoxes& study) {
    const BoxCounts& counts = study.figures.counts;
    const std::size_t unjudged = counts.kept - counts.matched - counts.mistaken;
    return "in " + countText(study.table->images.size(), "image") +
           (unjudged > 0 && study.table->isLabelled() ? ", " + countText(unjudged) + " not judged"
                                                      : QString());
}

class BoxBar : public QFrame {
public:
    explicit BoxBar(BoxState& state)
        : state_(state), set_(new SetChooser(state.shared(), [&state](SetId set) { state.chooseSet(set); })),
          calibrator_(new QComboBox),
          kept_(new Figure("boxesKept", "Boxes kept",
                           "Those whose own score reaches the slider’s. One in a crowd, or with no "
                           "annotations to go by, is not judged.")),
          precision_(new Figure("boxPrecision", "Precision",
                                "The share of the matched and false boxes that is matched.")),
          recall_(new Figure("boxRecall", "Recall",
                             "The share of the annotated objects that a kept box matches.")),
          dEce_(new Figure(
              "boxDEce", "D-ECE",
              "The mean gap between the kept boxes’ confidence and their precision, beside the gap that a "
              "calibrated detector would show by chance.")),
          averagePrecision_(
              new Figure("boxAp", "AP",
                         "COCO’s average precision, over all boxes and the IoUs 0.5 to 0.95, with "
                         "its 95 % interval. The sliders do not move it.")),
          partial_(makeLabel(Look::Caution)) {
        setLook(this, Look::Card);
        partial_->setMinimumWidth(1);
        introduce(set_, "boxSet", "Set", "The set whose boxes are shown.");
        introduce(calibrator_, "boxCalibrator", "Calibrator",
                  "Turns scores into confidences, without changing which boxes are kept. It is exported with "
                  "the threshold.");
        for (std::size_t kind = 0; kind < calibratorNames.size(); ++kind) {
            calibrator_->addItem(kind == 0 ? "No calibrator"
                                           : shown(titleOf(static_cast<CalibratorKind>(kind))));
        }
        connect(calibrator_, &QComboBox::activated, this, [this](int kind) {
            BoxSettings settings = state_.settings();
            settings.calibrator = static_cast<CalibratorKind>(kind);
            state_.choose(settings);
        });
        QHBoxLayout* controls = makeRow({set_}, 8);
        addSlider(controls, "boxScore", "Score",
                  "A box is kept when the detector’s own score is at least this.", &BoxSettings::leastScore,
                  0);
        addSlider(controls, "boxIou", "IoU",
                  "A box matches an object when their intersection over union is at least this.",
                  &BoxSettings::leastIou, 1);
        controls->addWidget(calibrator_);
        QVBoxLayout* rows = makeColumn({}, 4);
        rows->addLayout(controls);
        QHBoxLayout* figures = makeRow({kept_, precision_, recall_, dEce_, averagePrecision_, nullptr}, 16);
        figures->addWidget(partial_, 0, Qt::AlignVCenter);
        rows->addLayout(figures);
        rows->setContentsMargins(10, 6, 10, 6);
        setLayout(rows);
        connect(&state, &BoxState::studied, this, &BoxBar::display);
        connect(&state, &BoxState::compared, this, &BoxBar::display);
        display();
    }

private:
    void addSlider(QHBoxLayout* row, const QString& objectName, const QString& name,
                   const QString& explanation, double BoxSettings::* setting, int leastPercent) {
        auto* slider = new QSlider(Qt::Horizontal);
        QLabel* label = makeLabel();
        introduce(slider, objectName, name, explanation);
        slider->setRange(leastPercent, 100);
        slider->setPageStep(5);
        label->setToolTip(explanation);
        label->setMinimumWidth(fontMetrics().horizontalAdvance(name + " ≥ 0.00") + 2);
        connect(slider, &QSlider::valueChanged, this, [this, setting](int percent) {
            BoxSettings settings = state_.settings();
            settings.*setting = percent / 100.0;
            state_.choose(settings);
        });
        const auto follow = [=, this] {
            const QSignalBlocker quiet(slider);
            slider->setValue(qRound(100 * (state_.settings().*setting)));
            label->setText(name + " ≥ " + fixedText(state_.settings().*setting, 2));
        };
        connect(&state_, &BoxState::studied, this, follow);
        connect(&state_, &BoxState::compared, this, follow);
        follow();
        row->addSpacing(4);
        row->addWidget(label);
        row->addWidget(slider, 1);
    }

    void display() {
        calibrator_->setCurrentIndex(static_cast<int>(state_.settings().calibrator));
        const ShownBoxes* study = state_.study().get();
        const BoxFigures figures = study != nullptr ? study->figures : BoxFigures();
        kept_->display(study != nullptr ? countText(figures.counts.kept) : "…",
                       study != nullptr ? remarkOnKept(*study) : QString());
        precision_->display(figures.own ? percentText(figures.own->precision) : QString());
        recall_->display(figures.counts.recall() ? percentText(*figures.counts.recall()) : QString());
        if (const std::optional<BoxReliability>& latest = figures.latest()) {
            dEce_->display(
                fixedText(latest->dEce, 3),
                (figures.calibrated ? "from " + fixedText(figures.own->dEce, 3) + ", " : QString()) +
                    "floor " + fixedText(latest->noiseFloor, 3));
        } else {
            dEce_->display({});
        }
        const std::optional<Estimate> ap =
            state_.baseline() ? state_.baseline()->averagePrecision : std::nullopt;
        averagePrecision_->display(ap ? percentText(ap->value) : QString(), ap ? boundsText(*ap) : QString());
        if (study != nullptr) {
            offerSets(*study);
        }
    }

    void offerSets(const BoxStudy& study) {
        const Snapshot& snapshot = *study.tables->snapshot;
        const SetView* current = study.table->set ? snapshot.find(*study.table->set) : nullptr;
        std::vector<const SetView*> sets;
        for (const BoxTable& table : study.tables->tables) {
            if (table.set) {
                sets.push_back(snapshot.find(*table.set));
            }
        }
        set_->offer(sets, current);
        set_->setVisible(current != nullptr);
        showText(partial_,
                 current != nullptr ? partialMark(current->counts).replace(" of ", "\nof ") : QString());
    }

    BoxState& state_;
    SetChooser* set_;
    QComboBox* calibrator_;
    Figure* kept_;
    Figure* precision_;
    Figure* recall_;
    Figure* dEce_;
    Figure* averagePrecision_;
    QLabel* partial_;
};

} // namespace

QWidget* makeBoxBar(BoxState& state) {
    return new BoxBar(state);
}

} // namespace oodscope
