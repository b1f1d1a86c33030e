#pragma once

#include "pipeline/work/kept_results.h"

#include <functional>
#include <mutex>
#include <thread>

namespace oodscope {

/// Writes a session's results to the cache on a thread of its own. Only the newest wait their turn, and
/// destroying it waits for them.
class ResultKeeper {
public:
    /// It passes over a snapshot in which images wait, or whose results it was offered last.
    void offer(const KeptResults& kept, const Snapshot& snapshot, Role reference);

private:
    void write();

    std::string offered_;
    std::mutex mutex_;
    std::function<void()> waiting_;
    bool isWriting_ = false;
    std::jthread thread_; ///< Last, so that it ends before all that it uses.
};

} // namespace oodscope
