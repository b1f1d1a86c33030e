#include "pipeline/analysis/analysis_job.h"

#include "core/error.h"
#include "model/threads.h"
#include "model/torch_error.h"

namespace oodscope {

AnalysisJob::AnalysisJob(std::vector<std::size_t> scores, Work work, int threads, std::function<void()> onEnd)
    : scores_(std::move(scores)) {
    std::packaged_task<std::vector<Analysis>(const AnalysisControl&)> task(std::move(work));
    result_ = task.get_future();
    thread_ = std::jthread([this, threads, task = std::move(task),
                            onEnd = std::move(onEnd)](const std::stop_token& stop) mutable {
        const ThreadLimit limit(threads);
        task({stop, [this](double share) { progress_ = share; }});
        onEnd();
    });
}

std::vector<Analysis> AnalysisJob::finish() {
    thread_.request_stop();
    try {
        return result_.get();
    } catch (const Cancelled&) {
        return {};
    } catch (const std::exception& error) {
        std::vector<Analysis> refused;
        refused.reserve(scores_.size());
        for (const std::size_t score : scores_) {
            refused.push_back(
                {.score = score, .refusal = "It could not be worked out (" + gistOf(error) + ")."});
        }
        return refused;
    }
}

} // namespace oodscope
