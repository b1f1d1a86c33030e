#pragma once

#include "pipeline/audit.h"
#include "ui/common/card.h"
#include "ui/state/shared_state.h"

class QToolButton;

namespace oodscope {

/// A card that has the audit worked out while it is in sight, and meanwhile says how far that is.
class AuditCard : public Card {
protected:
    AuditCard(SharedState& state, const QString& objectName, const QString& title, AuditDepth depth);

    /// Called whenever the review, which is then not null, may have changed. Gives a hint to show in place of
    /// the content, if any.
    virtual QString showReview(const Review& review) = 0;

    SharedState& state() const { return state_; }
    void refresh();
    void showEvent(QShowEvent* event) override;

private:
    SharedState& state_;
    AuditDepth depth_;
    QToolButton* stop_;
};

} // namespace oodscope
