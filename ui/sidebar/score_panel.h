#pragma once

#include "ui/common/card.h"
#include "ui/state/shared_state.h"

class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QToolButton;

namespace oodscope {

/// The chosen score: what it measures, how it was fitted, and its parameters, which take effect as they
/// change.
class ScorePanel : public Card {
public:
    explicit ScorePanel(SharedState& state);

private:
    void refresh();
    /// The settings on show, which run ahead of the session's while a change is on its way.
    ScoreSettings settings() const;
    /// The same, with those that the chosen score reads at their defaults.
    ScoreSettings afterReset() const;
    bool isRead(const ScoreParameter& parameter) const;
    void choose(const ScoreSettings& settings);
    void sendWhenFree();

    SharedState& state_;
    std::optional<ScoreSettings> wanted_;
    /// The snapshot at the time of the one change that the session has yet to take.
    SnapshotPtr sentIn_;
    QLabel* title_;
    QToolButton* reset_;
    QFormLayout* form_;
    QComboBox* base_;
    std::array<QDoubleSpinBox*, scoreParameters.size()> editors_{};
    QLabel* note_;
};

} // namespace oodscope
