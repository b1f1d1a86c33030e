#pragma once

#include "ui/common/card.h"
#include "ui/compare/compare_state.h"

class QComboBox;
class QToolButton;

namespace oodscope {

class ScoreTable;

/// The table of scores, with the choice of its figures and the actions on it.
class ScoresCard : public Card {
public:
    explicit ScoresCard(CompareState& state);

private:
    void refresh();

    CompareState& state_;
    bool figuresChosen_ = false;
    QComboBox* figures_;
    QToolButton* pick_;
    QToolButton* perturb_;
    QLabel* key_;
    ScoreTable* table_;
};

} // namespace oodscope
