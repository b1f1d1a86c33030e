#pragma once

#include "core/folder_group.h"
#include "ui/common/latest_job.h"
#include "ui/state/shared_state.h"

#include <QDialog>

namespace oodscope {

class CellModel;

/// A set's sub-folders, such as days or cameras, with what is flagged in each. Choosing one narrows the
/// images to it.
class FoldersDialog : public QDialog {
public:
    FoldersDialog(SharedState& state, SetId set, QWidget* parent);

private:
    void refresh();
    void present(std::vector<FolderGroup> groups);
    void pick(int row);

    SharedState& state_;
    SetId set_;
    CellModel* model_;
    std::shared_ptr<const std::vector<FolderGroup>> groups_;
    LatestJob<std::vector<FolderGroup>> grouping_;
    LatestJob<PickedImages> picking_;
};

} // namespace oodscope
