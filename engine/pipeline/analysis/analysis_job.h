#pragma once

#include "pipeline/analysis/analysis.h"

#include <atomic>
#include <chrono>
#include <future>
#include <thread>

namespace oodscope {

/// One piece of analysis on a thread of its own.
class AnalysisJob {
public:
    using Work = std::function<std::vector<Analysis>(const AnalysisControl&)>;

    /// `onEnd` is called on the job's thread, once hasEnded() is true.
    AnalysisJob(std::vector<std::size_t> scores, Work work, int threads, std::function<void()> onEnd);

    const std::vector<std::size_t>& scores() const { return scores_; }
    double progress() const { return progress_; }
    bool hasEnded(std::chrono::milliseconds patience = {}) const {
        return result_.wait_for(patience) == std::future_status::ready;
    }
    /// Stops it unless it has ended, and gives what it has. A failure comes as each score's refusal.
    std::vector<Analysis> finish();

private:
    std::vector<std::size_t> scores_;
    std::atomic<double> progress_ = 0;
    std::future<std::vector<Analysis>> result_;
    std::jthread thread_; ///< Last, so that it ends before all that it uses.
};

} // namespace oodscope
