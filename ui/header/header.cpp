#include "ui/header/header.h"

#include "ui/commands.h"
#include "ui/common/figure.h"
#include "ui/common/set_chooser.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/header/score_chooser.h"
#include "ui/header/threshold_slider.h"
#include "ui/state/hints.h"
#include "ui/state/readings.h"
#include "ui/threshold/rate_text.h"

#include <QDoubleSpinBox>

#include <cmath>

namespace oodscope {
namespace {

void showRate(Figure* figure, std::optional<Estimate> rate, const ThresholdSetting& setting) {
    figure->display(rate ? percentText(rate->value) : QString(),
                    rate ? boundsText(*rate) + (setting.reportsOnHalf() ? ", held out" : "") : QString());
}

} // namespace

Header::Header(SharedState& state, const Commands& commands) : state_(state) {
    setLook(this, Look::Card);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(14, 8, 14, 6);
    layout->setSpacing(6);
    layout->addLayout(makeControls(commands));
    layout->addLayout(makeFigures());

    connect(&state, &SharedState::resultsChanged, this, &Header::showStanding);
    connect(&state, &SharedState::verdictsChanged, this, &Header::showThreshold);
    connect(&state, &SharedState::verdictsChanged, this, &Header::showOutliers);
    showStanding();
    showThreshold();
    showOutliers();
}

QLayout* Header::makeControls(const Commands& commands) {
    auto* score = new ScoreChooser(state_);
    standing_ = makeLabel(Look::Caution);
    standing_->setObjectName("scoreStanding");

    auto* slider = new ThresholdSlider(state_);
    threshold_ = makeLabel();
    threshold_->setObjectName("threshold");
    threshold_->setToolTip("An image is accepted when its score is at least this.");
    threshold_->setMinimumWidth(fontMetrics().horizontalAdvance("1 − 8.8e-888"));

    keep_ = new QDoubleSpinBox;
    introduce(keep_, "keep", "Share of ID images to keep",
              "Sets the threshold so that this share of new in-distribution images is accepted, on average.");
    keep_->setLocale(QLocale::c());
    keep_->setRange(0, 100);
    keep_->setDecimals(1);
    keep_->setSingleStep(0.5);
    keep_->setSuffix(" %");
    keep_->setKeyboardTracking(false);
    connect(keep_, &QDoubleSpinBox::valueChanged, this,
            [this](double percent) { state_.keep(percent / 100); });

    QToolButton* snapButton = makeButton(Look::Plain, {}, {});
    snapButton->setDefaultAction(commands.snap);
    QToolButton* exportButton = makeButton(Look::Plain, {}, {});
    exportButton->setObjectName("exportThresholdButton");
    exportButton->setDefaultAction(commands.exportThreshold);

    QHBoxLayout* row = makeRow({makeLabel(Look::Muted, "Score"), score}, 8);
    row->addWidget(standing_, 0, Qt::AlignVCenter);
    row->addSpacing(16);
    row->addWidget(makeLabel(Look::Muted, "Threshold"));
    row->addWidget(slider, 1);
    row->addLayout(
        makeRow({threshold_, makeLabel(Look::Muted, "Keep"), keep_, makeLabel(Look::Muted, "of ID")}));
    row->addSpacing(10);
    buttons_ = new QWidget;
    buttons_->setLayout(makeRow({snapButton, exportButton}, 8));
    row->addWidget(buttons_);
    return row;
}

QLayout* Header::makeFigures() {
    idKept_ = new Figure("idKept", "ID kept",
                         "The share of the id images that this threshold accepts, with its 95 % interval.");
    flagged_ = new Figure("flagged", "Flagged",
                          "The images outside fit that score below the threshold, and how many would if "
                          "every one of them were in-distribution.");
    rejected_ = new Figure("rejected", "Rejected",
                           "The share of these outliers that this threshold flags, with a 95 % interval that "
                           "includes the noise of a cut set by a goal.");
    tnr_ = new Figure("tnr", "TNR@TPR95",
                      "The share of these outliers that is rejected where 95 % of the id images are kept; "
                      "it belongs to the score, and does not move with the threshold.");
    auroc_ = new Figure("auroc", "AUROC",
                        "The chance that an id image scores above one of these outliers: 50 % is guessing.");
    outliers_ = new SetChooser(state_, [this](SetId set) { state_.chooseOutlierSet(set); });
    outliers_->setMinimumContentsLength(14);
    introduce(outliers_, "outlierSet", "Outlier set",
              "The outliers that the figures to the right speak of; the hardest set comes up first.");

    QFrame* rule = makeFrame(Look::Rule);
    rule->setFixedWidth(1);
    QHBoxLayout* group = makeRow({rule, rejected_, tnr_, auroc_}, 24);
    group->insertLayout(1, makeColumn({makeLabel(Look::Caption, "Against the outliers in"), outliers_}, 1));
    outlierGroup_ = new QWidget;
    outlierGroup_->setLayout(group);

    hint_ = makeParagraph(Look::Muted);
    hint_->setObjectName("headerHint");
    partial_ = makeLabel(Look::Caution);
    // It gives way, or a full row of figures would push the window past a small screen.
    partial_->setMinimumWidth(1);
    partial_->setObjectName("partial");
    partial_->setToolTip("These figures come from a fair sample of the images, and may still change.");

    QHBoxLayout* row = makeRow({idKept_, flagged_, outlierGroup_}, 24);
    row->addWidget(hint_, 100);
    row->addStretch(1);
    row->addWidget(partial_, 0, Qt::AlignVCenter);
    row->addStrut(3 * fontMetrics().height());
    return row;
}

void Header::showStanding() {
    const Snapshot& snapshot = *state_.snapshot();
    const ScoreStanding standing = standingOf(snapshot);
    showText(standing_, standing.mark);
    standing_->setToolTip(plainToolTip(standing.explanation));
    showText(partial_, partialMark(totalCounts(snapshot)).replace(" of ", "\nof "));
}

void Header::showThreshold() {
    const Snapshot& snapshot = *state_.snapshot();
    const auto threshold = state_.threshold();
    threshold_->setText(threshold ? scoreText(state_.score(), *threshold) : "not set");

    const ThresholdSetting& setting = state_.setting();
    const ThresholdGoal goal = setting.goal();
    const auto& verdicts = state_.verdicts();
    const auto* asked = std::get_if<KeepShare>(&goal);
    const auto kept = snapshot.rule ? snapshot.rule->idKept : verdicts ? verdicts->idKept : std::nullopt;
    const double share = asked != nullptr ? asked->share : kept.value_or(defaultKeep);
    // Setting the same value again would wipe out what the user is typing.
    if (const double percent = std::round(1000 * share) / 10; std::abs(keep_->value() - percent) > 0.01) {
        const QSignalBlocker blocker(keep_);
        keep_->setValue(percent);
    }
    keep_->setEnabled(!snapshot.idScores->empty() && !snapshot.rule);

    showRate(idKept_, setting.idKept(), setting);
    const QString byChance =
        verdicts && verdicts->expectedByChance
            ? countText(std::llround(*verdicts->expectedByChance)) + " expected by chance"
            : QString();
    flagged_->display(verdicts ? countText(verdicts->flagged) : QString(), byChance);
    const QString detection = snapshot.rule ? hintForScores(snapshot) : hintForDetection(snapshot);
    showText(hint_, threshold ? detection : hintForThreshold(snapshot, setting.choice()));
}

void Header::showOutliers() {
    const SetView* set = state_.outlierSet();
    outlierGroup_->setVisible(set != nullptr);
    if (set == nullptr) {
        return;
    }
    outliers_->offer(
        setsWhere(*state_.snapshot(), [](const SetView& other) { return other.detection.has_value(); }), set);
    showRate(rejected_, state_.setting().rejected(*set), state_.setting());
    tnr_->display(percentText(set->detection->tnrAtTpr95));
    auroc_->display(percentText(set->detection->auroc));
}

} // namespace oodscope
