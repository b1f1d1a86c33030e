#pragma once

#include "ui/state/shared_state.h"

#include <QFrame>

class QLabel;

namespace oodscope {

/// Offers a mapping from labels to classes. It can be accepted only where it is shown in full.
class LabelOfferBar : public QFrame {
public:
    explicit LabelOfferBar(SharedState& state);

private:
    void refresh();
    void review();

    SharedState& state_;
    QLabel* text_;
    std::optional<LabelOffer> declined_;
};

} // namespace oodscope
