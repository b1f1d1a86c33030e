#pragma once

#include "pipeline/analysis/analysis.h"
#include "pipeline/work/background_job.h"

namespace oodscope {

/// The analysis of some scores, on a thread of its own.
class AnalysisJob : private BackgroundJob<std::vector<Analysis>> {
public:
    using Work = std::function<std::vector<Analysis>(const JobControl&)>;
    using BackgroundJob::hasEnded;
    using BackgroundJob::progress;

    AnalysisJob(std::vector<std::size_t> scores, Work work, int threads, std::function<void()> onEnd)
        : BackgroundJob(std::move(work), threads, std::move(onEnd)), scores_(std::move(scores)) {}

    const std::vector<std::size_t>& scores() const { return scores_; }
    bool worksOn(std::size_t score) const { return std::ranges::find(scores_, score) != scores_.end(); }

    /// Stops it unless it has ended, and gives what it has. A failure comes as each score's refusal.
    std::vector<Analysis> finish();

private:
    std::vector<std::size_t> scores_;
};

} // namespace oodscope
