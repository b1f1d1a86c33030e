#pragma once

#include "core/job_control.h"
#include "model/threads.h"

#include <atomic>
#include <future>
#include <thread>

namespace oodscope {

/// One piece of work on a thread of its own. Destroying it stops the work, and waits for it.
template <typename Result>
class BackgroundJob {
public:
    /// `onEnd` is called on the job's thread, once hasEnded() is true.
    BackgroundJob(std::function<Result(const JobControl&)> work, int threads, std::function<void()> onEnd) {
        std::packaged_task<Result(const JobControl&)> task(std::move(work));
        result_ = task.get_future();
        thread_ = std::jthread([this, threads, task = std::move(task),
                                onEnd = std::move(onEnd)](const std::stop_token& stop) mutable {
            const ThreadLimit limit(threads);
            task({stop, [this](double share) { progress_ = share; }});
            onEnd();
        });
    }

    double progress() const { return progress_; }
    bool hasEnded(std::chrono::milliseconds patience = {}) const {
        return result_.wait_for(patience) == std::future_status::ready;
    }

    /// Stops it unless it has ended, and gives its result or throws what it threw.
    Result finish() {
        thread_.request_stop();
        return result_.get();
    }

private:
    std::atomic<double> progress_ = 0;
    std::future<Result> result_;
    std::jthread thread_; ///< Last, so that it ends before all that it uses.
};

} // namespace oodscope
