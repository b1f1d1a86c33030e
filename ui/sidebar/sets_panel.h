#pragma once

#include "ui/common/card.h"
#include "ui/state/shared_state.h"

#include <map>

class QMenu;
class QVBoxLayout;

namespace oodscope {

class SetRow;

class SetsPanel : public Card {
public:
    SetsPanel(SharedState& state, QMenu* addFolder);

private:
    void refresh();

    SharedState& state_;
    QVBoxLayout* list_;
    std::map<SetId, SetRow*> rows_;
};

} // namespace oodscope
