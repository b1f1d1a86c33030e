#pragma once

#include "ui/state/shared_state.h"

#include <QStatusBar>

class QLabel;
class QProgressBar;

namespace oodscope {

struct Commands;

/// What the session is doing, how far it is, and the means to hold or stop it.
class RunStatus : public QStatusBar {
public:
    RunStatus(SharedState& state, const Commands& commands);

private:
    void refresh();

    SharedState& state_;
    QLabel* activity_;
    QProgressBar* progress_;
    QLabel* pace_;
    QAction* problems_;
};

} // namespace oodscope
