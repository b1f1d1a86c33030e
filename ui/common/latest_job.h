#pragma once

#include <QFutureWatcher>
#include <QtConcurrentRun>

#include <functional>
#include <utility>

namespace oodscope {

/// Runs work off the interface thread, one piece at a time. Only the newest request waits, so no queue builds
/// up. The work may outlive this object, and must own all that it reads.
template <typename Result>
class LatestJob {
public:
    using Work = std::function<Result()>;

    explicit LatestJob(std::function<void(Result)> deliver) {
        QObject::connect(&watcher_, &QFutureWatcherBase::finished, &watcher_,
                         [this, deliver = std::move(deliver)] {
                             Result result = watcher_.future().takeResult();
                             const bool wanted = !std::exchange(superseded_, false);
                             running_ = false;
                             startWaiting();
                             if (wanted) {
                                 deliver(std::move(result));
                             }
                         });
    }

    /// Asks the same question of newer data. The answer under way is still delivered, or a steady stream of
    /// requests would starve the view.
    void refresh(Work work) {
        waiting_ = std::move(work);
        startWaiting();
    }

    /// Asks another question, so the answer under way is dropped.
    void supersede(Work work) {
        superseded_ = running_;
        refresh(std::move(work));
    }

    void abandon() { supersede({}); }
    bool isBusy() const { return running_; }

private:
    void startWaiting() {
        if (!running_ && waiting_) {
            running_ = true;
            watcher_.setFuture(QtConcurrent::run(std::exchange(waiting_, {})));
        }
    }

    QFutureWatcher<Result> watcher_;
    Work waiting_;
    bool running_ = false;
    bool superseded_ = false;
};

} // namespace oodscope
