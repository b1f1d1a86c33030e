#pragma once

#include "ui/common/latest_job.h"
#include "ui/state/shared_state.h"

#include <QFrame>

class QAction;
class QComboBox;
class QLabel;
class QLineEdit;

namespace oodscope {

class CellModel;

/// Lists the files that failed, then those that were skipped, with the reason. It follows a running job.
class ProblemsPanel : public QFrame {
public:
    /// `toggle` shows and hides it.
    ProblemsPanel(SharedState& state, QAction* toggle);

    struct Row {
        const SetView* set = nullptr;
        const Problem* problem = nullptr;
        bool failed = false;
    };

private:
    struct Listing {
        SnapshotPtr snapshot; ///< Owns what the rows point to.
        std::vector<Row> rows;
    };

    void refresh();
    void present(Listing listing);
    void copy();

    SharedState& state_;
    QLineEdit* search_;
    QComboBox* outcome_;
    QLabel* count_;
    CellModel* model_;
    LatestJob<Listing> listing_;
    LatestJob<QString> copying_;
};

} // namespace oodscope
