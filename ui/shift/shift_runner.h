#pragma once

#include "pipeline/shift/shift_run.h"
#include "ui/common/latest_job.h"

#include <QString>

namespace oodscope {

/// Keeps a ShiftStudy going off the interface thread, a slice at a time, while it is wanted.
class ShiftRunner {
public:
    explicit ShiftRunner(std::function<void()> arrived);
    ~ShiftRunner() { stop_.request_stop(); }

    /// Drops a study that no longer holds. Unless `mayWork`, what is done is kept for later.
    void follow(SnapshotPtr snapshot, const std::optional<ShiftRequest>& request, bool mayWork);

    /// Null until the first slice is done.
    const std::shared_ptr<const ShiftStudy>& study() const { return study_; }
    const QString& failure() const { return failure_; }

private:
    struct Slice {
        std::shared_ptr<const ShiftStudy> study;
        QString failure;
    };

    void goOn();

    SnapshotPtr snapshot_;
    bool mayWork_ = false;
    bool isWanted_ = false; ///< The slice that is under way or waiting.
    std::shared_ptr<ShiftRun> run_;
    std::shared_ptr<const ShiftStudy> study_;
    QString failure_;
    std::stop_source stop_;
    LatestJob<Slice> job_;
};

} // namespace oodscope
