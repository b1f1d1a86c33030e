#pragma once

#include "ui/common/card.h"
#include "ui/state/shared_state.h"

class QPushButton;

namespace oodscope {

class SetChooser;

/// The Compare view with nothing to compare: it says what is missing, and offers to make it from what is
/// there.
class MissingSetsCard : public Card {
public:
    explicit MissingSetsCard(SharedState& state);

private:
    void refresh();

    SharedState& state_;
    std::optional<SetId> source_;
    QLabel* missing_;
    QWidget* offers_;
    SetChooser* sources_;
};

} // namespace oodscope
