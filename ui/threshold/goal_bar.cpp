#include "ui/threshold/goal_bar.h"

#include "ui/common/widgets.h"
#include "ui/common/wording.h"

#include <QComboBox>
#include <QDoubleSpinBox>

#include <cmath>

namespace oodscope {
namespace {

/// In the order of ThresholdGoal's alternatives.
constexpr std::array<std::pair<const char*, const char*>, 4> goalKinds{{
    {"Keep on average", "Keeps this share of new ID images on average: sometimes more, sometimes less."},
    {"Keep with confidence", "Keeps at least this share of new ID images, with 95 % confidence."},
    {"Cap the error", "Accepts as many ID images as it can while at most this share of the accepted ones is "
                      "misclassified, with 95 % confidence. It needs labels, and says nothing of outliers."},
    {"Least cost",
     "Balances rejected ID images against accepted outliers. It is chosen on half of the images, "
     "and its rates come from the other half."},
}};

void showNumber(QDoubleSpinBox* box, double value) {
    // Setting the same value again would wipe out what the user is typing.
    if (std::abs(box->value() - value) > 1e-9) {
        const QSignalBlocker blocker(box);
        box->setValue(value);
    }
}

} // namespace

GoalBar::GoalBar(SharedState& state)
    : state_(state), kind_(new QComboBox),
      share_(makeNumber("goalShare", "Share to keep", "The share of new ID images to accept.")),
      error_(
          makeNumber("goalError", "Error cap", "The share of accepted ID images that may be misclassified.")),
      outlierRate_(makeNumber("goalOutlierRate", "Outlier rate",
                              "The share of outliers that you expect among the images to come.")),
      cost_(makeNumber("goalCost", "Cost of an accepted outlier",
                       "How many rejected ID images one accepted outlier is as bad as.")) {
    introduce(kind_, "goal", "Goal", {});
    for (const auto& [title, promise] : goalKinds) {
        kind_->addItem(title);
        kind_->setItemData(kind_->count() - 1, plainToolTip(promise), Qt::ToolTipRole);
    }
    outlierRate_->setSuffix(" % outliers");
    cost_->setPrefix("cost ");
    cost_->setSuffix({});
    cost_->setRange(0.1, 999.9);
    showNumber(share_, 100 * KeepShare().share);
    showNumber(error_, 100 * CapError().error);
    showNumber(outlierRate_, 100 * LeastCost().outlierRate);
    showNumber(cost_, LeastCost().acceptedOutlierCost);
    // Their own hints leave so much room that the widest goal would push the panels beside it apart.
    for (QDoubleSpinBox* box : {share_, error_, outlierRate_, cost_}) {
        const QString widest = box->prefix() + box->textFromValue(box->maximum()) + box->suffix();
        box->setFixedWidth(fontMetrics().horizontalAdvance(widest) + 2 * fontMetrics().height() + 2);
    }
    setLayout(makeRow({makeLabel(Look::Muted, "Goal"), kind_, share_, error_, outlierRate_, cost_}));

    connect(kind_, &QComboBox::activated, this, &GoalBar::aim);
    connect(&state, &SharedState::verdictsChanged, this, &GoalBar::refresh);
    refresh();
}

QDoubleSpinBox* GoalBar::makeNumber(const QString& objectName, const QString& name,
                                    const QString& explanation) {
    auto* box = new QDoubleSpinBox;
    introduce(box, objectName, name, explanation);
    box->setLocale(QLocale::c());
    box->setDecimals(1);
    box->setRange(0.1, 99.9);
    box->setSingleStep(0.5);
    box->setSuffix(" %");
    box->setKeyboardTracking(false);
    connect(box, &QDoubleSpinBox::valueChanged, this, &GoalBar::aim);
    return box;
}

void GoalBar::aim() {
    const std::array<ThresholdGoal, goalKinds.size()> goals{
        KeepShare{share_->value() / 100}, KeepConfidently{share_->value() / 100},
        CapError{error_->value() / 100}, LeastCost{outlierRate_->value() / 100, cost_->value()}};
    if (kind_->currentIndex() >= 0) {
        state_.aimFor(goals.at(kind_->currentIndex()));
    }
}

void GoalBar::refresh() {
    const ThresholdGoal goal = state_.setting().goal();
    const bool hasRule = state_.snapshot()->rule != nullptr;
    kind_->setEnabled(!hasRule);
    kind_->setPlaceholderText(hasRule                        ? "From the file"
                              : state_.setting().isSnapped() ? "At TPR95"
                                                             : "Set by hand");
    if (const int row = std::holds_alternative<FixedCut>(goal) ? -1 : static_cast<int>(goal.index());
        row != kind_->currentIndex()) {
        kind_->setCurrentIndex(row);
    }
    kind_->setToolTip(kind_->currentData(Qt::ToolTipRole).toString());
    kind_->update();

    const auto* keep = std::get_if<KeepShare>(&goal);
    const auto* sure = std::get_if<KeepConfidently>(&goal);
    const auto* cap = std::get_if<CapError>(&goal);
    const auto* costs = std::get_if<LeastCost>(&goal);
    if (keep != nullptr || sure != nullptr) {
        showNumber(share_, std::round(1000 * (keep != nullptr ? keep->share : sure->share)) / 10);
    } else if (cap != nullptr) {
        showNumber(error_, 100 * cap->error);
    } else if (costs != nullptr) {
        showNumber(outlierRate_, 100 * costs->outlierRate);
        showNumber(cost_, costs->acceptedOutlierCost);
    }
    share_->setVisible(keep != nullptr || sure != nullptr);
    error_->setVisible(cap != nullptr);
    outlierRate_->setVisible(costs != nullptr);
    cost_->setVisible(costs != nullptr);
}

} // namespace oodscope
