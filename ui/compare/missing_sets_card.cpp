#include "ui/compare/missing_sets_card.h"

#include "ui/common/set_chooser.h"
#include "ui/common/widgets.h"
#include "ui/sidebar/deriving.h"
#include "ui/state/hints.h"
#include "ui/state/readings.h"

#include <QGridLayout>
#include <QMenu>
#include <QPushButton>

namespace oodscope {

MissingSetsCard::MissingSetsCard(SharedState& state)
    : Card("missingSets", "Compare"), state_(state), missing_(makeParagraph()), offers_(new QWidget),
      sources_(new SetChooser(state, [this](SetId set) { source_ = set; })) {
    missing_->setObjectName("missing");
    introduce(sources_, "sourceSet", "Set to make others from", {});
    auto* grid = new QGridLayout(offers_);
    grid->setContentsMargins({});
    grid->setSpacing(14);
    grid->setColumnStretch(1, 1);
    grid->addLayout(
        makeRow({makeLabel(Look::Heading, "Only one folder? Make the rest from"), sources_, nullptr}), 0, 0,
        1, 2);
    const auto offer = [grid](const QString& objectName, const QString& title, const QString& explanation) {
        auto* button = new QPushButton(title);
        introduce(button, objectName, title, explanation);
        const int row = grid->rowCount();
        grid->addWidget(button, row, 0);
        grid->addWidget(makeParagraph(Look::Muted, explanation), row, 1);
        return button;
    };
    connect(offer("offerSplit", splitOffer.title, splitOffer.explanation), &QPushButton::clicked, this,
            [this] { askToSplit(window(), state_, *source_); });
    connect(offer("offerHoldOut", holdOutOffer.title, holdOutOffer.explanation), &QPushButton::clicked, this,
            [this] { askToHoldOut(window(), state_, *source_); });
    offer("offerStandIns", standInOffer.title, standInOffer.explanation)
        ->setMenu(makeStandInMenu(this, state));

    auto* column = new QWidget;
    column->setLayout(makeColumn({nullptr, missing_, offers_, nullptr}, 28));
    column->setMaximumWidth(38 * fontMetrics().height());
    auto* content = new QWidget;
    QHBoxLayout* centred = makeRow({nullptr, column, nullptr});
    centred->setStretch(1, 100);
    content->setLayout(centred);
    setContent(content);
    setHint({});
    connect(&state, &SharedState::resultsChanged, this, &MissingSetsCard::refresh);
    refresh();
}

void MissingSetsCard::refresh() {
    const Snapshot& snapshot = *state_.snapshot();
    missing_->setText(hintForDetection(snapshot));
    const auto sets = setsWhere(snapshot, canDeriveFrom);
    offers_->setVisible(!sets.empty());
    if (sets.empty()) {
        return;
    }
    auto source = std::ranges::find_if(sets, [this](const SetView* set) { return set->id == source_; });
    if (source == sets.end()) {
        source =
            std::ranges::min_element(sets, {}, [](const SetView* set) { return set->role == Role::Fit; });
    }
    source_ = (*source)->id;
    sources_->offer(sets, *source);
}

} // namespace oodscope
