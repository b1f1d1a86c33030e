#pragma once

#include "pipeline/calibration_study.h"
#include "ui/common/latest_job.h"

namespace oodscope {

/// A study with the snapshot that it describes, and with no more of the confusion matrix than a plot can
/// show.
struct ShownStudy : CalibrationStudy {
    static constexpr std::size_t mostClasses = 60;

    SnapshotPtr snapshot;
    ConfusionMatrix mostConfused;
    std::size_t classesInUse = 0;
    std::size_t mistakes = 0;

    const SetView& set() const { return *snapshot->find(request.set); }
    bool hasTemperature() const { return after && after != before; }
    const MeasuredReliability& latest() const { return after ? *after : *before; }
};

using StudyPtr = std::shared_ptr<const ShownStudy>;

/// Works out studies off the interface thread. However fast they are asked for, only the newest waits.
class StudyRunner {
public:
    explicit StudyRunner(std::function<void(StudyPtr)> deliver);
    ~StudyRunner() { stop_.request_stop(); }

    /// The study under way is still delivered, so that a plot keeps up with a slider.
    void ask(SnapshotPtr snapshot, const StudyRequest& request);
    /// Stops the study under way, and forgets the last one.
    void abandon();

private:
    LatestJob<StudyPtr> job_;
    std::stop_source stop_;
    /// Only the jobs read and write what this points to, and they run one at a time.
    std::shared_ptr<StudyPtr> earlier_ = std::make_shared<StudyPtr>();
};

} // namespace oodscope
