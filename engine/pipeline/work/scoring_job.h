#pragma once

#include "core/snapshot.h"
#include "model/executor.h"

#include <atomic>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace oodscope {

struct WorkItem {
    ImageRef image;
    const ImageList* list = nullptr;
    std::optional<ContentId> knownContent; ///< If it still has this, the model is spared.

    std::filesystem::path file() const { return list->root / list->paths[image.index]; }
};

struct FinishedItem {
    WorkItem item;
    FileStamp stamp; ///< Of the file as it was read, which may be newer than the scan.
    ContentId content{};
    std::vector<float> row; ///< Empty when it failed, or had its known content.
    std::string failure;
};

/// Decodes images and runs the model over them, on a thread for each core.
class ScoringJob {
public:
    /// The executor and the items' lists must outlive the job. `onEnd` is called on the last thread to
    /// finish.
    ScoringJob(Executor& executor, const Preprocessing& preprocessing, std::vector<WorkItem> items,
               std::function<void()> onEnd);
    ~ScoringJob() { stop(); }
    ScoringJob(const ScoringJob&) = delete;
    ScoringJob& operator=(const ScoringJob&) = delete;

    /// Waits for the batches that are in the model.
    void stop();
    bool hasEnded() const { return running_ == 0; }
    /// What has been finished since the last call.
    std::vector<FinishedItem> take();
    /// What ended the job early, if anything did. An unreadable image does not.
    std::exception_ptr fault() const;

private:
    void work();
    void runBatch(Lane& lane);

    Executor& executor_;
    Preprocessing preprocessing_;
    std::vector<WorkItem> items_;
    std::function<void()> onEnd_;
    std::atomic<std::size_t> next_ = 0;
    std::atomic<std::size_t> running_ = 0;
    std::stop_source stopping_;

    mutable std::mutex mutex_;
    std::vector<FinishedItem> finished_;
    std::exception_ptr fault_;
    std::vector<std::jthread> threads_;
};

/// Runs a job to its end, and passes each item on as it comes. Throws the job's fault, or Cancelled.
void scoreAll(Executor& executor, const Preprocessing& preprocessing, std::vector<WorkItem> items,
              const std::stop_token& stop, const std::function<void(const FinishedItem&)>& onFinished);

} // namespace oodscope
