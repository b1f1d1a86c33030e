#include "ui/shift/shift_runner.h"

#include "ui/common/wording.h"
#include "ui/state/readings.h"

namespace oodscope {

ShiftRunner::ShiftRunner(std::function<void()> arrived)
    : job_([this, arrived = std::move(arrived)](Slice slice) {
          study_ = std::move(slice.study);
          failure_ = std::move(slice.failure);
          goOn();
          arrived();
      }) {}

void ShiftRunner::follow(SnapshotPtr snapshot, const std::optional<ShiftRequest>& request, bool mayWork) {
    const SnapshotPtr before = std::exchange(snapshot_, std::move(snapshot));
    const bool isSameRun = run_ && request && run_->suits(*snapshot_, *request);
    const bool studyHolds = isSameRun && sameScale(*before, *snapshot_);
    mayWork_ = mayWork;
    if (!studyHolds || !mayWork) {
        std::exchange(stop_, {}).request_stop();
    }
    if (!isSameRun) {
        run_ = request ? std::make_shared<ShiftRun>(snapshot_, *request) : nullptr;
    }
    if (!studyHolds) {
        study_.reset();
        failure_.clear();
    }
    if (studyHolds && job_.isBusy() && isWanted_) {
        return;
    }
    job_.abandon();
    goOn();
}

void ShiftRunner::goOn() {
    const bool isDone = study_ && study_->isFinished() && study_->snapshot->revision == snapshot_->revision;
    isWanted_ = run_ && mayWork_ && !isDone && failure_.isEmpty();
    if (!isWanted_) {
        return;
    }
    // The first figures come soon. Later slices are longer, since each ends with a pass over all the scores.
    const std::chrono::milliseconds length(study_ ? 400 + study_->done / 5 : 150);
    job_.refresh([run = run_, snapshot = snapshot_, length, stop = stop_.get_token()]() -> Slice {
        try {
            return {std::make_shared<const ShiftStudy>(run->advance(snapshot, length, stop)), {}};
        } catch (const std::exception& error) {
            return {nullptr, "The model failed on the corrupted images: " + shown(error.what())};
        }
    });
}

} // namespace oodscope
