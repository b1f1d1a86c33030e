#include "ui/decomposition/open_set_view.h"

#include "ui/common/figure.h"
#include "ui/common/set_chooser.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/plots/legend.h"
#include "ui/plots/plot.h"
#include "ui/state/readings.h"
#include "ui/theme/theme.h"

namespace oodscope {
namespace {

/// PROSER's comes first.
QPen penOfCurve(std::size_t place) {
    return place == 0 ? QPen(colours().accent, 2)
                      : QPen(colours().muted, 1.5, place == 1 ? Qt::DashLine : Qt::DotLine);
}

} // namespace

class OpenSetView::Curves : public Plot {
public:
    explicit Curves(SharedState& state)
        : Plot(state, "oscrCurves", "OSCR curves",
               "As a cut on the score is lowered, how many ID images are accepted and classified right, "
               "against how many outliers are accepted.") {
        usePercentTicks(xAxis);
        usePercentTicks(yAxis);
        xAxis->setLabel("Outliers accepted");
        yAxis->setLabel("ID accepted and right");
        xAxis->setRange(0, 1);
        yAxis->setRange(0, 1);
    }

    void showCurves(std::vector<OpenSetFigures> shownFigures) {
        shown_ = std::move(shownFigures);
        invalidate();
    }

protected:
    void drawData(QPainter& painter) override {
        for (std::size_t place = shown_.size(); place-- > 0;) {
            QPolygonF line;
            for (const RocPoint& point : shown_[place].curve) {
                line << pixelOf(point.outliersAccepted, point.idKept);
            }
            painter.setPen(penOfCurve(place));
            painter.drawPolyline(line);
        }
    }
    void rebuild() override {}
    void drawMarks(QPainter& /*painter*/) override {}
    void follow(const Gesture& /*gesture*/) override {}
    void step(QPoint /*direction*/, Qt::KeyboardModifiers /*modifiers*/) override {}
    Qt::CursorShape cursorAt(QPointF /*position*/) const override { return Qt::ArrowCursor; }
    QString savedCaption() const override {
        const SetView* set = state().outlierSet();
        return modelName() + (set != nullptr ? " against " + shown(set->name) : "");
    }

private:
    std::vector<OpenSetFigures> shown_;
};

OpenSetView::OpenSetView(SharedState& state)
    : state_(state), outliers_(new SetChooser(state, [&state](SetId set) { state.chooseOutlierSet(set); })),
      legend_(new Legend), curves_(new Curves(state)),
      oscr_(new Figure(
          "oscr", "OSCR",
          "The area under PROSER’s curve: AUROC, with each misclassified ID image counted as lost.")),
      macroF1_(new Figure("macroF1", "Macro-F1",
                          "The mean F1 of the model’s own answers over its classes and “unknown”; it changes "
                          "with the number of outliers.")),
      openness_(new Figure("openness", "Openness",
                           "1 − √(known classes ÷ all classes), with each sub-folder of the outlier set as "
                           "one unknown class.")),
      unknown_(new Figure("calledUnknown", "Called unknown",
                          "The share of these outliers for which the model answers “unknown”.")) {
    introduce(outliers_, "openSetOutliers", "Unknown classes",
              "The outlier set that stands for the unknown classes.");
    auto* figures = new QGridLayout;
    figures->setHorizontalSpacing(12);
    figures->addWidget(outliers_, 0, 0, 1, 2);
    figures->addWidget(oscr_, 1, 0);
    figures->addWidget(macroF1_, 1, 1);
    figures->addWidget(unknown_, 2, 0);
    figures->addWidget(openness_, 2, 1);
    figures->setRowStretch(3, 1);
    QHBoxLayout* layout = makeRow({}, 12);
    layout->addLayout(makeColumn({legend_, curves_}, 1), 1);
    layout->addLayout(figures);
    setLayout(layout);
    connect(&state, &SharedState::verdictsChanged, this, [this] {
        if (isVisible()) {
            refresh();
        }
    });
}

void OpenSetView::showFigures(std::vector<OpenSetFigures> figures, HeadStudy study) {
    figures_ = std::move(figures);
    study_ = std::move(study);
    refresh();
}

void OpenSetView::refresh() {
    const Snapshot& snapshot = *state_.snapshot();
    const SetView* set = state_.outlierSet();
    outliers_->offer(setsWhere(snapshot, [](const SetView& any) { return any.detection.has_value(); }), set);
    std::vector<OpenSetFigures> chosen;
    std::vector<LegendEntry> entries;
    for (const OpenSetFigures& figures : figures_) {
        if (set != nullptr && figures.outliers == set->id) {
            const QPen pen = penOfCurve(chosen.size());
            entries.push_back({shown(snapshot.scores[figures.score].title) + " " + percentText(figures.oscr),
                               pen.color(), pen.style()});
            chosen.push_back(figures);
        }
    }
    if (chosen.empty() || !chosen.front().macroF1) {
        for (Figure* figure : {oscr_, macroF1_, openness_, unknown_}) {
            figure->display({});
        }
    } else {
        const OpenSetFigures& own = chosen.front();
        const HeadGroup& whole = std::ranges::find(study_.sets, own.outliers, &SetHeadStudy::set)->whole;
        oscr_->display(percentText(own.oscr));
        macroF1_->display(percentText(*own.macroF1));
        unknown_->display(
            percentText(static_cast<double>(whole.calledUnknown) / static_cast<double>(whole.images.size())));
        openness_->display(own.openness ? percentText(*own.openness) : "—",
                           own.openness ? "" : "no sub-folders");
    }
    legend_->setEntries(std::move(entries));
    curves_->showCurves(std::move(chosen));
}

} // namespace oodscope
