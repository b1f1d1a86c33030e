#pragma once

#include "ui/state/shared_state.h"

#include <QComboBox>

namespace oodscope {

/// Every score, grouped by what it needs. One that cannot be had is disabled, with the reason.
class ScoreChooser : public QComboBox {
public:
    explicit ScoreChooser(SharedState& state);

private:
    void addGroups();
    void refresh();

    SharedState& state_;
};

/// Why the figures are not yet, or not at all, the chosen score's. Both are empty when they are.
struct ScoreStanding {
    QString mark;
    QString explanation;
};
ScoreStanding standingOf(const Snapshot& snapshot);

} // namespace oodscope
