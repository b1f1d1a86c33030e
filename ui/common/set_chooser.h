#pragma once

#include "ui/state/shared_state.h"

#include <QComboBox>

#include <functional>
#include <vector>

namespace oodscope {

/// Offers some of the sets, each with its colour.
class SetChooser : public QComboBox {
public:
    SetChooser(const SharedState& state, std::function<void(SetId)> chosen);

    /// Edits the list in place, so an open popup survives a running job.
    void offer(const std::vector<const SetView*>& sets, const SetView* current);

private:
    const SharedState& state_;
};

} // namespace oodscope
