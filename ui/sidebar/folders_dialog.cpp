#include "ui/sidebar/folders_dialog.h"

#include "pipeline/set_relations.h"
#include "ui/common/cell_model.h"
#include "ui/common/long_table.h"
#include "ui/common/widgets.h"
#include "ui/common/wording.h"

#include <QDialogButtonBox>
#include <QHeaderView>

namespace oodscope {

FoldersDialog::FoldersDialog(SharedState& state, SetId set, QWidget* parent)
    : QDialog(parent), state_(state), set_(set),
      model_(new CellModel({"Sub-folder", "Images", "Flagged", "Share"}, 1, this)),
      grouping_([this](std::vector<FolderGroup> groups) { present(std::move(groups)); }),
      picking_([this](PickedImages picked) {
          ImageFilter filter = state_.filterWithoutPick();
          filter.set = set_;
          filter.picked = std::make_shared<const PickedImages>(std::move(picked));
          if (state_.snapshot()->find(set_) != nullptr) {
              state_.setFilter(filter);
          }
      }) {
    setObjectName("foldersDialog");
    setWindowTitle("Sub-folders of " + shown(state.snapshot()->find(set)->name));
    auto* table = new LongTable;
    introduce(table, "folders", "Sub-folders", {});
    table->setModel(model_);
    table->horizontalHeader()->setStretchLastSection(false);
    table->horizontalHeader()->setDefaultSectionSize(80);
    table->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    setLayout(
        makeColumn({makeParagraph(Look::Muted, "Choose a row to see its images."), table, buttons}, 10));
    layout()->setContentsMargins(16, 16, 16, 16);
    resize(460, 380);

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& chosen) {
                if (!chosen.isEmpty()) {
                    pick(chosen.front().top());
                }
            });
    connect(&state, &SharedState::verdictsChanged, this, &FoldersDialog::refresh);
    refresh();
}

void FoldersDialog::refresh() {
    if (state_.snapshot()->find(set_) == nullptr) {
        close();
        return;
    }
    grouping_.refresh([snapshot = state_.snapshot(), set = set_, threshold = state_.threshold()] {
        return groupByFolder(*snapshot, *snapshot->find(set), threshold);
    });
}

void FoldersDialog::present(std::vector<FolderGroup> groups) {
    groups_ = std::make_shared<const std::vector<FolderGroup>>(std::move(groups));
    const SetView* set = state_.snapshot()->find(set_);
    const bool isJudged = state_.threshold() && set != nullptr && set->role != Role::Fit;
    model_->setRows(groups_->size(), [rows = groups_, isJudged](std::size_t row) {
        const FolderGroup& group = (*rows)[row];
        const double share = static_cast<double>(group.flagged) / static_cast<double>(group.scored);
        return QStringList{shown(group.name), countText(group.scored),
                           isJudged ? countText(group.flagged) : "–", isJudged ? percentText(share) : "–"};
    });
}

void FoldersDialog::pick(int row) {
    if (const SetView* set = state_.snapshot()->find(set_); set != nullptr && row < std::ssize(*groups_)) {
        picking_.supersede([view = *set, folder = (*groups_)[row].name] { return pickFolder(view, folder); });
    }
}

} // namespace oodscope
