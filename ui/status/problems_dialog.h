#pragma once

#include "ui/state/shared_state.h"

#include <QDialog>

namespace oodscope {

/// Lists every file that failed or was skipped, with the reason. It follows a running job.
class ProblemsDialog : public QDialog {
public:
    ProblemsDialog(SharedState& state, QWidget* parent);
};

} // namespace oodscope
