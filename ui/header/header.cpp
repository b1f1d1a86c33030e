#include "ui/header/header.h"

#include "ui/common/figure.h"
#include "ui/common/set_chooser.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/header/threshold_slider.h"
#include "ui/state/hints.h"
#include "ui/state/readings.h"

#include <QAbstractItemView>
#include <QDoubleSpinBox>
#include <QStandardItemModel>

#include <cmath>

namespace oodscope {

Header::Header(SharedState& state, QAction* snap) : state_(state) {
    setLook(this, Look::Card);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(14, 8, 14, 6);
    layout->setSpacing(6);
    layout->addLayout(makeControls(snap));
    layout->addLayout(makeFigures());

    connect(&state, &SharedState::resultsChanged, this, &Header::showScores);
    connect(&state, &SharedState::verdictsChanged, this, &Header::showThreshold);
    connect(&state, &SharedState::verdictsChanged, this, &Header::showOutliers);
    showScores();
    showThreshold();
    showOutliers();
}

QLayout* Header::makeControls(QAction* snap) {
    score_ = new QComboBox;
    introduce(score_, "score", "Score", {});
    score_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    score_->setMinimumContentsLength(16);
    connect(score_, &QComboBox::activated, this,
            [this](int index) { state_.session().chooseScore(state_.snapshot()->scores.at(index).id); });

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
    snapButton->setDefaultAction(snap);

    QHBoxLayout* row = makeRow({makeLabel(Look::Muted, "Score"), score_}, 8);
    row->addSpacing(16);
    row->addWidget(makeLabel(Look::Muted, "Threshold"));
    row->addWidget(slider, 1);
    row->addLayout(
        makeRow({threshold_, makeLabel(Look::Muted, "Keep"), keep_, makeLabel(Look::Muted, "of ID")}));
    row->addSpacing(10);
    row->addWidget(snapButton);
    return row;
}

QLayout* Header::makeFigures() {
    idKept_ = new Figure("idKept", "ID kept", "The share of the id images that this threshold accepts.");
    flagged_ = new Figure("flagged", "Flagged",
                          "The images outside fit that score below the threshold, and how many would if "
                          "every one of them were in-distribution.");
    rejected_ = new Figure("rejected", "Rejected", "The share of these outliers that this threshold flags.");
    tnr_ = new Figure("tnr", "TNR@TPR95",
                      "The share of these outliers that is rejected where 95 % of the id images are kept; "
                      "it belongs to the score, and does not move with the threshold.");
    auroc_ = new Figure("auroc", "AUROC",
                        "The chance that an id image scores above one of these outliers: 50 % is guessing.");
    outliers_ = new SetChooser(state_, [this](SetId set) { state_.chooseOutlierSet(set); });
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
    partial_->setObjectName("partial");
    partial_->setToolTip("These figures come from a fair sample of the images, and may still change.");

    QHBoxLayout* row = makeRow({idKept_, flagged_, outlierGroup_}, 24);
    row->addWidget(hint_, 100);
    row->addStretch(1);
    row->addWidget(partial_, 0, Qt::AlignVCenter);
    row->addStrut(3 * fontMetrics().height());
    return row;
}

void Header::showScores() {
    const Snapshot& snapshot = *state_.snapshot();
    auto* items = static_cast<QStandardItemModel*>(score_->model());
    items->setRowCount(static_cast<int>(snapshot.scores.size()));
    for (int index = 0; const ScoreInfo& score : snapshot.scores) {
        const bool available = score.unavailable.empty();
        const QString title = shown(score.title);
        score_->setItemText(index,
                            available || !snapshot.model ? title : title + " — " + shown(score.unavailable));
        score_->setItemData(index, shown(score.id));
        score_->setItemData(index, plainToolTip(shown(score.summary)), Qt::ToolTipRole);
        items->item(index++)->setEnabled(available);
    }
    score_->view()->setMinimumWidth(score_->view()->sizeHintForColumn(0) + 16);
    score_->setCurrentIndex(static_cast<int>(snapshot.activeScore));
    score_->setToolTip(plainToolTip(shown(state_.score().summary)));
    score_->setEnabled(snapshot.model.has_value());
    showText(partial_, partialMark(totalCounts(snapshot)));
}

void Header::showThreshold() {
    const Snapshot& snapshot = *state_.snapshot();
    const auto threshold = state_.threshold();
    threshold_->setText(threshold ? scoreText(state_.score(), *threshold) : "not set");

    // Setting the same value again would wipe out what the user is typing.
    const double percent = std::round(1000 * state_.keepShare()) / 10;
    if (std::abs(keep_->value() - percent) > 0.01) {
        const QSignalBlocker blocker(keep_);
        keep_->setValue(percent);
    }
    keep_->setEnabled(!snapshot.idScores->empty());

    const auto& verdicts = state_.verdicts();
    idKept_->display(verdicts && verdicts->idKept ? percentText(*verdicts->idKept) : QString());
    const QString byChance =
        verdicts && verdicts->expectedByChance
            ? countText(std::llround(*verdicts->expectedByChance)) + " expected by chance"
            : QString();
    flagged_->display(verdicts ? countText(verdicts->flagged) : QString(), byChance);
    showText(hint_, threshold ? hintForDetection(snapshot) : hintForThreshold(snapshot, state_.keepShare()));
}

void Header::showOutliers() {
    const SetView* set = state_.outlierSet();
    outlierGroup_->setVisible(set != nullptr);
    if (set == nullptr) {
        return;
    }
    outliers_->offer(
        setsWhere(*state_.snapshot(), [](const SetView& other) { return other.detection.has_value(); }), set);
    const SetVerdicts* verdicts = state_.verdictsOf(set->id);
    rejected_->display(verdicts != nullptr ? percentText(flaggedShare(*verdicts)) : QString());
    tnr_->display(percentText(set->detection->tnrAtTpr95));
    auroc_->display(percentText(set->detection->auroc));
}

} // namespace oodscope
