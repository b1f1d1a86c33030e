#include "ui/state/audit_state.h"

#include "ui/common/wording.h"
#include "ui/state/readings.h"
#include "ui/state/workspace_state.h"

namespace oodscope {

AuditState::AuditState(SharedState& state)
    : state_(state), reviewing_([this](Reviewed reviewed) { adopt(std::move(reviewed)); }) {
    thread_.setMaxThreadCount(1);
    connect(&state, &SharedState::resultsChanged, this, &AuditState::follow);
    connect(&state, &SharedState::verdictsChanged, this, &AuditState::refreshReview);
    connect(&state, &SharedState::filterChanged, this, &AuditState::followFilter);
    connect(&state.workspace(), &WorkspaceState::marksChanged, this, &AuditState::refreshReview);
}

AuditState::~AuditState() {
    job_.request_stop();
    lifetime_.request_stop();
}

void AuditState::want(AuditDepth depth) {
    wanted_ = std::max(wanted_.value_or(depth), depth);
    follow();
}

void AuditState::stop() {
    std::exchange(job_, {}).request_stop();
    wanted_.reset();
    reached_.reset();
    progress_.reset();
    emit progressChanged();
}

void AuditState::follow() {
    const Snapshot& snapshot = *state_.snapshot();
    if (!wanted_ && !audit_) {
        return;
    }
    if (const std::string basis = auditBasisOf(snapshot); std::exchange(basis_, basis) != basis) {
        std::exchange(job_, {}).request_stop();
        reviewing_.abandon();
        reached_.reset();
        progress_.reset();
        audit_.reset();
        review_.reset();
        if (isEmpty(snapshot)) {
            earlier_.reset();
        }
        emit changed();
    }
    if (!basis_.empty() && !progress_ && reached_ < wanted_) {
        start();
    }
}

void AuditState::start() {
    reached_ = wanted_;
    progress_ = 0;
    thread_.start(
        [this, snapshot = state_.snapshot(), depth = *wanted_, earlier = earlier_, stop = job_.get_token()] {
            const auto tell = [&](std::function<void()> news) {
                QMetaObject::invokeMethod(this, [stop, news = std::move(news)] {
                    if (!stop.stop_requested()) {
                        news();
                    }
                });
            };
            const auto onProgress = [&](double share) {
                tell([this, share] {
                    progress_ = share;
                    emit progressChanged();
                });
            };
            try {
                tell([this, audit = auditOf(*snapshot, depth, {stop, onProgress}, earlier.get())] {
                    earlier_ = audit_ = audit;
                    progress_.reset();
                    refreshReview();
                    follow();
                });
            } catch (const std::exception& error) {
                tell([this, reason = oodscope::shown(error.what())] {
                    progress_.reset();
                    emit progressChanged();
                    state_.warn("The audit failed. " + reason);
                });
            }
        });
    emit progressChanged();
}

void AuditState::refreshReview() {
    // A new snapshot may change the filter before follow() has heard of it.
    const auto isAudited = [this](const SetView& set) { return audit_->sets.contains(set.id); };
    if (!audit_ || !std::ranges::all_of(state_.snapshot()->sets, isAudited)) {
        return;
    }
    reviewing_.refresh([snapshot = state_.snapshot(), audit = audit_, marks = state_.workspace().marks(),
                        threshold = state_.threshold(), finding = shown_, scope = scope_, before = picked_] {
        Reviewed reviewed{std::make_shared<const Review>(reviewOf(snapshot, audit, marks, threshold)),
                          nullptr};
        if (finding) {
            PickedImages picked = PickedImages::inOrder(std::string(infoOf(*finding).title),
                                                        reviewed.review->imagesWith(*finding, scope));
            // The same pick leaves the grid where it is scrolled to.
            const bool isSame = before && std::tie(before->title, before->images, before->ranks) ==
                                              std::tie(picked.title, picked.images, picked.ranks);
            reviewed.picked = isSame ? before : std::make_shared<const PickedImages>(picked);
        }
        return reviewed;
    });
}

void AuditState::adopt(Reviewed reviewed) {
    review_ = std::move(reviewed.review);
    if (reviewed.picked && reviewed.picked != picked_) {
        ImageFilter filter = state_.filterWithoutPick();
        filter.picked = picked_ = std::move(reviewed.picked);
        state_.setFilter(filter);
    }
    emit changed();
}

void AuditState::show(std::optional<Finding> finding) {
    reviewing_.abandon();
    shown_ = finding;
    if (finding) {
        want(AuditDepth::Checks);
    } else if (picked_) {
        state_.setFilter(state_.filterWithoutPick());
    }
    refreshReview();
    emit changed();
}

void AuditState::followFilter() {
    const ImageFilter& filter = state_.filter();
    const bool hasOtherScope = std::exchange(scope_, filter.set) != filter.set;
    if (!hasOtherScope && filter.picked == picked_) {
        return;
    }
    // A finding stays on show when another set is chosen.
    picked_.reset();
    reviewing_.abandon();
    shown_ = hasOtherScope ? shown_ : std::nullopt;
    refreshReview();
    emit changed();
}

} // namespace oodscope
