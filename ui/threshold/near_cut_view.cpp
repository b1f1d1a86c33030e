#include "ui/threshold/near_cut_view.h"

#include "ui/browser/image_grid.h"
#include "ui/browser/image_table_model.h"
#include "ui/common/card.h"
#include "ui/common/widgets.h"

#include <QScopedValueRollback>

namespace oodscope {

NearCutView::NearCutView(SharedState& state)
    : StudyView(state), flagged_(makeSide("justFlagged", "Only just flagged")),
      accepted_(makeSide("justAccepted", "Only just accepted")) {
    QHBoxLayout* layout = makeRow({flagged_.card, accepted_.card}, 8);
    layout->setStretch(0, 1);
    layout->setStretch(1, 1);
    setLayout(layout);
    connect(&state, &SharedState::selectionChanged, this, [this] {
        if (isVisible()) {
            refresh();
        }
    });
}

NearCutView::Side NearCutView::makeSide(const QString& objectName, const QString& title) {
    Side side{new Card(objectName + "Card", title), new ImageTableModel(state()), nullptr};
    side.images->setParent(side.card);
    side.grid = new ImageGrid(side.images);
    introduce(side.grid, objectName, title, {});
    side.card->titleRow()->addStretch();
    side.card->titleRow()->addWidget(makeLabel(Look::Caption, "Nearest the cut first"));
    side.card->setContent(side.grid);
    connect(side.grid->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this, side](const QItemSelection& chosen) {
                if (!isFilling_ && !chosen.isEmpty()) {
                    state().select(side.images->imageAt(chosen.first().top()));
                }
            });
    return side;
}

void NearCutView::fill(const Side& side, std::vector<ImageRef> images, const QString& none) {
    const QScopedValueRollback filling(isFilling_, true);
    side.card->setHint(hint().isEmpty() && images.empty() ? none : hint());
    side.images->replace({study() != nullptr ? study()->snapshot() : state().snapshot(), std::move(images)});
    const auto selected = state().selection();
    side.grid->selectionModel()->select(side.images->index(selected ? side.images->rowOf(*selected) : -1, 0),
                                        QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
}

void NearCutView::refresh() {
    constexpr std::size_t eachSide = 24;
    NearCut near = hint().isEmpty() ? study()->imagesNear(*state().threshold(), eachSide) : NearCut();
    fill(flagged_, std::move(near.flagged), "No image is flagged.");
    fill(accepted_, std::move(near.accepted), "No image is accepted.");
}

} // namespace oodscope
