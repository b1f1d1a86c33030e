#include "ui/threshold/set_rates_view.h"

#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/state/hints.h"
#include "ui/threshold/rate_table.h"
#include "ui/threshold/rate_text.h"

namespace oodscope {
namespace {

QString basisText(const Snapshot& snapshot, const HeldOutRates& rates) {
    QStringList parts;
    if (rates.id) {
        parts << "id, " + shown(nameOf(rates.id->basis));
    }
    for (std::size_t index = 0; index < snapshot.sets.size(); ++index) {
        if (snapshot.sets[index].role == Role::Ood && rates.sets[index]) {
            parts << "ood, " + shown(nameOf(rates.sets[index]->basis));
            break;
        }
    }
    return parts.isEmpty() ? QString() : "Held out: " + parts.join("; ");
}

} // namespace

SetRatesView::SetRatesView(SharedState& state)
    : Card("setRatesCard", "Rejection by set"), state_(state),
      table_(new RateTable(
          state, {"Set", "Every set but fit."},
          {"Held out",
           "The share rejected among images that had no say in the cut or the score, as a threshold "
           "file records it. ID images are cross-validated. Outliers that you or the goal may have "
           "chosen by count with only their reporting half."})),
      basis_(new ElidedLabel(Look::Caption)), job_([this](const HeldOutRates& rates) { showRows(&rates); }) {
    introduce(table_, "setRates", "Rejection by set", {});
    basis_->setObjectName("heldOutBasis");
    titleRow()->addStretch();
    titleRow()->addWidget(basis_);
    setContent(table_);

    rest_.setSingleShot(true);
    rest_.setInterval(120);
    connect(&rest_, &QTimer::timeout, this, &SetRatesView::measure);
    connect(&state, &SharedState::verdictsChanged, this, &SetRatesView::follow);
}

void SetRatesView::showEvent(QShowEvent* /*event*/) {
    follow();
}

void SetRatesView::follow() {
    job_.abandon();
    rest_.stop();
    if (!isVisible()) {
        return;
    }
    const Snapshot& snapshot = *state_.snapshot();
    setHint(state_.threshold() ? hintForScores(snapshot)
                               : hintForThreshold(snapshot, state_.setting().choice()));
    showRows(nullptr);
    if (state_.threshold() && !state_.setting().isBusy()) {
        rest_.start();
    }
}

void SetRatesView::measure() {
    job_.supersede([snapshot = state_.snapshot(), goal = state_.setting().goal(),
                    cut = *state_.setting().choice().cut] { return heldOutRates(*snapshot, goal, cut); });
}

void SetRatesView::showRows(const HeldOutRates* heldOut) {
    const Snapshot& snapshot = *state_.snapshot();
    const ThresholdSetting& setting = state_.setting();
    std::vector<RateTable::Row> rows;
    for (const SetView& set : snapshot.sets) {
        const SetVerdicts* verdicts = state_.verdictsOf(set.id);
        if (set.role == Role::Fit || verdicts == nullptr || verdicts->scored == 0) {
            continue;
        }
        QString last = "…";
        if (heldOut != nullptr) {
            const auto rate = heldOutRateOf(snapshot, *heldOut, set.id);
            last = rate ? rateText(rate->rejectedShare) + " of " + countText(rate->images) : "too few images";
        }
        rows.push_back({shown(set.name), state_.colourOf(set.id), verdicts->scored, verdicts->flagged,
                        verdicts->expectedByChance, *setRejection(set, setting.goal(), *setting.choice().cut),
                        last, ImageFilter{.set = set.id, .accepted = false}});
    }
    table_->setRows(std::move(rows));
    basis_->setText(heldOut != nullptr ? basisText(snapshot, *heldOut) : QString());
}

} // namespace oodscope
