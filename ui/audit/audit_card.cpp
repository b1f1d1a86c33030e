#include "ui/audit/audit_card.h"

#include "ui/common/widgets.h"
#include "ui/common/wording.h"
#include "ui/state/audit_state.h"
#include "ui/state/hints.h"

namespace oodscope {

AuditCard::AuditCard(SharedState& state, const QString& objectName, const QString& title, AuditDepth depth)
    : Card(objectName, title), state_(state), depth_(depth),
      stop_(makeButton(Look::Link, {}, "What has been measured so far is kept.")) {
    stop_->setObjectName(objectName + "Stop");
    titleRow()->addWidget(stop_);
    AuditState* audit = &state.audit();
    connect(stop_, &QToolButton::clicked, this,
            [audit, depth] { audit->progress() ? audit->stop() : audit->want(depth); });
    connect(audit, &AuditState::changed, this, &AuditCard::refresh);
    connect(audit, &AuditState::progressChanged, this, &AuditCard::refresh);
    connect(&state, &SharedState::resultsChanged, this, &AuditCard::refresh);
}

void AuditCard::showEvent(QShowEvent* event) {
    Card::showEvent(event);
    state_.audit().want(depth_);
    refresh();
}

void AuditCard::refresh() {
    if (!isVisible()) {
        return;
    }
    const AuditState& audit = state_.audit();
    const Snapshot& snapshot = *state_.snapshot();
    const bool needsMap =
        depth_ == AuditDepth::ChecksAndMap && snapshot.model && snapshot.model->layout.features > 0;
    const bool isReady = audit.review() && (!needsMap || audit.review()->audit->map);
    const bool canRun = !isReady && !auditBasisOf(snapshot).empty();
    stop_->setVisible(canRun && (audit.progress() || !audit.isUpdating()));
    stop_->setText(audit.progress() ? "Stop" : "Go on");
    if (isReady) {
        setHint(showReview(*audit.review()));
    } else if (canRun) {
        setHint(audit.isUpdating() ? "Checking the images: " + percentText(audit.progress().value_or(1), 0)
                                   : "The checks are stopped.");
    } else {
        const QString missing = hintForScores(snapshot);
        setHint(missing.isEmpty() ? "The checks start once every image is scored, and any head is fitted."
                                  : missing);
    }
}

} // namespace oodscope
