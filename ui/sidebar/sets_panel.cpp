#include "ui/sidebar/sets_panel.h"

#include "ui/common/widgets.h"
#include "ui/sidebar/set_row.h"

#include <QMenu>

namespace oodscope {

SetsPanel::SetsPanel(SharedState& state, QMenu* addFolder)
    : Card("setsPanel", "Sets"), state_(state), list_(makeColumn({nullptr}, 6)) {
    QToolButton* add =
        makeButton(Look::Link, "Add folder…", "Add a folder of images in one of the four roles.");
    connect(add, &QToolButton::clicked, this,
            [add, addFolder] { addFolder->popup(add->mapToGlobal(add->rect().bottomLeft())); });
    titleRow()->addStretch();
    titleRow()->addWidget(add);

    auto* content = new QWidget;
    content->setLayout(list_);
    setContent(content);
    connect(&state, &SharedState::resultsChanged, this, &SetsPanel::refresh);
    refresh();
}

void SetsPanel::refresh() {
    const Snapshot& snapshot = *state_.snapshot();
    std::erase_if(rows_, [](const auto& entry) {
        const bool gone = !entry.second->isCurrent();
        if (gone) {
            delete entry.second;
        }
        return gone;
    });
    for (int position = 0; const SetView& set : snapshot.sets) {
        if (!rows_.contains(set.id)) {
            list_->insertWidget(position, rows_[set.id] = new SetRow(state_, set.id));
        }
        ++position;
    }
    setHint(rows_.empty() ? "Drop folders of images on the window." : QString());
}

} // namespace oodscope
