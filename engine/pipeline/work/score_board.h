#pragma once

#include "pipeline/analysis/analysis_job.h"
#include "pipeline/work/score_choices.h"

namespace oodscope {

/// Keeps the score columns of one run true to its sets and to the choices. Direct scores, and Fitted ones
/// that have their statistics, follow the images as they come in; the rest is done by one job at a time. The
/// run, the sets and the choices must outlive it.
class ScoreBoard {
public:
    /// `scales` counts on from board to board. `wake` is called from a job's thread when it ends.
    ScoreBoard(const Run& run, SetCollection& sets, const ScoreChoices& choices, std::uint64_t& scales,
               std::function<void()> wake);

    /// Call it after any change to the sets, their images or the choices. True when a score has changed.
    bool refresh();
    /// Whether a job runs or could start.
    bool hasWork() const { return job_ || !nextScores().empty(); }
    /// Takes from the cache the Fitted scores that a job would work out. True when there are any.
    bool recallFits();
    /// Starts the next job unless one runs. `snapshot` gives the present state.
    void work(const std::function<Snapshot()>& snapshot);
    /// Stops the job, and keeps what it has finished.
    void halt();

    /// Fills in the scores and the active one.
    void describe(Snapshot& snapshot) const;
    void report(Progress& progress) const;

private:
    struct Entry {
        std::string basis;
        std::string unmet; ///< Why the model or the sets rule it out.
        std::uint64_t scale = 0;
        Analysis analysis;
        bool isWhole = false; ///< The sets' columns hold a value for each image that is not fresh.
    };

    const std::string& refusalOf(std::size_t score) const;
    bool followsImages(std::size_t score) const;
    bool isUnfinished(std::size_t score) const;
    bool isStartable(std::size_t score) const;
    std::vector<std::size_t> nextScores() const;
    bool isJobOutdated() const;

    void restart(std::size_t score, std::string basis);
    void adopt(Analysis analysis);
    void drop(std::size_t score);
    bool showIfComplete(std::size_t score);
    void followImages();

    const Run& run_;
    SetCollection& sets_;
    const ScoreChoices& choices_;
    std::uint64_t& scales_;
    std::function<void()> wake_;
    std::vector<Entry> entries_;
    std::optional<AnalysisJob> job_;
};

} // namespace oodscope
