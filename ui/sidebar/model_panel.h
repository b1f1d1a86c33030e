#pragma once

#include "ui/common/card.h"
#include "ui/state/shared_state.h"

namespace oodscope {

class TextTable;

/// What the model is, and what was assumed about it.
class ModelPanel : public Card {
public:
    ModelPanel(SharedState& state, QAction* editSettings);

private:
    void refresh();

    SharedState& state_;
    QLabel* name_;
    TextTable* facts_;
    QLabel* guessed_;
    QLabel* poorPrecision_;
    QLabel* notes_;
};

} // namespace oodscope
