#include "ui/threshold/study_view.h"

#include "ui/state/hints.h"
#include "ui/state/readings.h"

namespace oodscope {

StudyView::StudyView(SharedState& state)
    : state_(state), job_([this](CutStudy study) {
          study_ = std::move(study);
          follow();
      }) {
    connect(&state, &SharedState::verdictsChanged, this, &StudyView::follow);
}

const CutStudy* StudyView::study() const {
    return study_ && sameScale(*study_->snapshot(), *state_.snapshot()) ? &*study_ : nullptr;
}

QString StudyView::hint() const {
    if (!state_.threshold()) {
        return hintForThreshold(*state_.snapshot(), state_.setting().choice());
    }
    return study() == nullptr ? "Working it out…" : hintForScores(*state_.snapshot());
}

void StudyView::showEvent(QShowEvent* /*event*/) {
    follow();
}

void StudyView::follow() {
    const SnapshotPtr& snapshot = state_.snapshot();
    if (!isVisible()) {
        // An old study would hold its snapshot's memory, and show old figures when the view comes back.
        if (askedRevision_ != snapshot->revision) {
            study_.reset();
            askedRevision_.reset();
        }
        return;
    }
    if (std::exchange(askedRevision_, snapshot->revision) != snapshot->revision) {
        job_.refresh([snapshot] { return CutStudy(snapshot); });
    }
    refresh();
}

} // namespace oodscope
