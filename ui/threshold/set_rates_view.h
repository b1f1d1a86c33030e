#pragma once

#include "ui/common/card.h"
#include "ui/common/latest_job.h"
#include "ui/state/shared_state.h"

#include <QTimer>

namespace oodscope {

class RateTable;

/// Rejection by set: live on all images, and once the cut rests, as a threshold file would record it.
class SetRatesView : public Card {
public:
    explicit SetRatesView(SharedState& state);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void follow();
    void measure();
    void showRows(const HeldOutRates* heldOut);

    SharedState& state_;
    RateTable* table_;
    QLabel* basis_;
    QTimer rest_;
    LatestJob<HeldOutRates> job_;
};

} // namespace oodscope
