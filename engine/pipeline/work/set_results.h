#pragma once

#include "core/snapshot.h"
#include "metrics/calibration.h"
#include "pipeline/work/labels.h"
#include "pipeline/work/output_store.h"
#include "score/method.h"

namespace oodscope {

/// One set's columns and figures, kept up as its images come in.
class SetResults {
public:
    SetResults(SetId id, std::string name, Role role, std::shared_ptr<const ImageList> images);

    /// Forgets all results, to make room for those of another model.
    void restart(std::span<const ScoreInfo> scores, std::size_t activeScore);
    void record(std::uint32_t index, RowLocation location, const ImageOutputs& outputs);
    void fail(std::uint32_t index, std::string reason);

    void setRole(Role role) { view_.role = role; }
    void setActiveScore(std::size_t score);
    /// Tallies the calibration anew if either has changed.
    void setLabels(FolderLabels labels, int bins, const OutputStore& outputs);

    /// Its counts, names and list are always current; the rest is as of the last publish().
    const SetView& view() const { return view_; }
    bool isWaiting(std::size_t index) const { return columns_.state[index] == ImageState::Waiting; }
    /// Shares again whatever has not changed.
    const SetView& publish();

private:
    void tally(std::size_t index);
    std::vector<std::string> notes() const;

    SetView view_;
    SetColumns columns_;
    std::vector<Problem> failures_;
    std::string labelNote_;
    int bins_ = 0;
    std::optional<CalibrationTally> tally_;
    std::size_t activeScore_ = 0;
    std::vector<double> unsortedScores_; ///< Active scores that are not yet in view_.sortedScores.
    ScoreInput input_;
    bool columnsChanged_ = true;
    bool tallyChanged_ = true;
};

} // namespace oodscope
