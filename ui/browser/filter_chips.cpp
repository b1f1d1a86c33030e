#include "ui/browser/filter_chips.h"

#include "ui/common/widgets.h"
#include "ui/common/wording.h"

#include <cmath>

namespace oodscope {
namespace {

QString intervalText(const QString& name, Interval interval, const std::function<QString(double)>& text) {
    if (std::isinf(interval.high)) {
        return std::isinf(interval.low) ? "any " + name : name + " from " + text(interval.low);
    }
    return std::isinf(interval.low) ? name + " below " + text(interval.high)
                                    : name + ' ' + text(interval.low) + " to " + text(interval.high);
}

QString pickText(const SharedState& state) {
    const ImageFilter& filter = state.filter();
    const Snapshot& snapshot = *state.snapshot();
    QStringList parts;
    if (filter.score) {
        parts << intervalText("Score", *filter.score,
                              [&](double value) { return scoreText(state.score(), value); });
    }
    if (filter.h) {
        parts << intervalText(factorName(snapshot, "h"), *filter.h, numberText);
    }
    if (filter.g) {
        parts << intervalText(factorName(snapshot, "g"), *filter.g, numberText);
    }
    if (filter.picked) {
        parts << shown(filter.picked->title);
    }
    return parts.join(", ");
}

QToolButton* makeChip(const QString& objectName) {
    QToolButton* chip = makeButton(Look::Chip, {}, "Remove this filter");
    chip->setObjectName(objectName);
    chip->setIcon(QIcon(":/icons/close.svg"));
    chip->setIconSize({12, 12});
    chip->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    chip->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    chip->setMinimumWidth(60);
    return chip;
}

void showChip(QToolButton* chip, const QString& text) {
    chip->setText(withoutMnemonics(text));
    chip->setAccessibleName(text);
    chip->setVisible(!text.isEmpty());
}

} // namespace

FilterChips::FilterChips(SharedState& state)
    : state_(state), set_(makeChip("setChip")), pick_(makeChip("pickChip")) {
    setLayout(makeRow({set_, pick_, nullptr}));
    connect(set_, &QToolButton::clicked, this, [this] { state_.showSet(std::nullopt); });
    connect(pick_, &QToolButton::clicked, this, [this] { state_.setFilter(state_.filterWithoutPick()); });
    connect(&state, &SharedState::filterChanged, this, &FilterChips::refresh);
    refresh();
}

void FilterChips::refresh() {
    const auto chosen = state_.filter().set;
    const SetView* set = chosen ? state_.snapshot()->find(*chosen) : nullptr;
    const QString pick = pickText(state_);
    showChip(set_, set != nullptr ? "Set " + shown(set->name) : QString());
    showChip(pick_, pick);
    setVisible(set != nullptr || !pick.isEmpty());
}

} // namespace oodscope
