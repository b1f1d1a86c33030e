#include "ui/threshold/class_rates_view.h"

#include "ui/common/card.h"
#include "ui/common/set_chooser.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/state/readings.h"
#include "ui/threshold/rate_table.h"

namespace oodscope {

ClassRatesView::ClassRatesView(SharedState& state)
    : StudyView(state), card_(new Card("classRatesCard", "Rejection by class")),
      sets_(new SetChooser(state,
                           [this](SetId set) {
                               chosen_ = set;
                               refresh();
                           })),
      grouping_(new ElidedLabel(Look::Caption)),
      table_(new RateTable(
          state, {"Class", "The image’s label, or its predicted class in a set with no labels."},
          {{}, "The bar is the share rejected, the line its interval, and the dashes chance."})) {
    introduce(sets_, "classRatesSet", "Set", "The set whose classes are listed.");
    introduce(table_, "classRates", "Rejection by class", {});
    card_->titleRow()->addSpacing(8);
    card_->titleRow()->addWidget(sets_);
    card_->titleRow()->addStretch();
    card_->titleRow()->addWidget(grouping_);
    card_->setContent(table_);
    setLayout(makeRow({card_}));
}

void ClassRatesView::refresh() {
    auto sets = setsWhere(*state().snapshot(),
                          [](const SetView& set) { return set.role != Role::Fit && set.counts.scored > 0; });
    std::ranges::stable_partition(sets, [](const SetView* set) { return set->role == Role::Id; });
    const QString missing =
        hint().isEmpty() && sets.empty() ? "Fit sets get no verdict. Add a folder in another role." : hint();
    card_->setHint(missing);
    sets_->setVisible(missing.isEmpty());
    grouping_->setVisible(missing.isEmpty());
    if (!missing.isEmpty()) {
        return;
    }
    const auto chosen = std::ranges::find_if(sets, [this](const SetView* set) { return set->id == chosen_; });
    const SetView* set = chosen != sets.end() ? *chosen : sets.front();
    sets_->offer(sets, set);

    const SetVerdicts& whole = *state().verdictsOf(set->id);
    const ClassRejections rejections = study()->classesAt(set->id, *state().threshold());
    std::vector<RateTable::Row> rows;
    rows.reserve(rejections.classes.size());
    for (const ClassRejection& group : rejections.classes) {
        rows.push_back(
            {group.classIndex == noLabel ? "no label" : classText(*study()->snapshot(), group.classIndex),
             state().colourOf(set->id), group.images, group.flagged, whole.expectedAmong(group.images),
             shareOf(group.flagged, group.images), QString(),
             ImageFilter{.set = set->id, .picked = group.members, .accepted = false}});
    }
    table_->setRows(std::move(rows));
    grouping_->setText(QString(rejections.byLabel ? "By label" : "By predicted class") +
                       ", most rejected first");
}

} // namespace oodscope
