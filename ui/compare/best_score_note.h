#pragma once

#include "ui/compare/compare_state.h"

#include <QLabel>

namespace oodscope {

/// Picks the best score when asked, makes it the active one, and says how it did on the images that took no
/// part in the choice. It hides once those figures no longer hold.
class BestScoreNote : public QLabel {
public:
    explicit BestScoreNote(CompareState& state);
    ~BestScoreNote() override { stop_.request_stop(); }

    void pick();

private:
    void withdrawIfOutdated();
    void report(const std::optional<BestScore>& best);

    SharedState& shared_;
    SnapshotPtr pickedIn_;
    std::stop_source stop_;
    LatestJob<std::optional<BestScore>> picking_;
};

} // namespace oodscope
