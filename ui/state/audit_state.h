#pragma once

#include "pipeline/audit.h"
#include "pipeline/selection.h"
#include "ui/common/latest_job.h"

#include <QThreadPool>

namespace oodscope {

class SharedState;

/// The audit of what is open. It starts when a view first wants it, and from then on follows the sets, the
/// threshold and the marks.
class AuditState : public QObject {
    Q_OBJECT

public:
    explicit AuditState(SharedState& state);
    ~AuditState() override;

    void want(AuditDepth depth);
    /// Until it is wanted again.
    void stop();

    /// Null unless it holds for the sets as they are now.
    const std::shared_ptr<const Audit>& audit() const { return audit_; }
    /// Null with audit(). It may lag a moment behind the threshold and the marks.
    const std::shared_ptr<const Review>& review() const { return review_; }
    /// The share that is done, while the checks or the map are being worked out.
    std::optional<double> progress() const { return progress_; }
    bool isUpdating() const { return progress_ || reviewing_.isBusy(); }
    /// Stops when the window closes.
    std::stop_token lifetime() const { return lifetime_.get_token(); }

    /// Filters the images to those with the finding, until something else is picked.
    void show(std::optional<Finding> finding);
    std::optional<Finding> shown() const { return shown_; }

signals:
    void changed();
    void progressChanged();

private:
    struct Reviewed {
        std::shared_ptr<const Review> review;
        std::shared_ptr<const PickedImages> picked;
    };

    void follow();
    void start();
    void refreshReview();
    void adopt(Reviewed reviewed);
    void followFilter();

    SharedState& state_;
    std::optional<AuditDepth> wanted_;
    std::string basis_;
    std::optional<AuditDepth> reached_; ///< For that basis, or under way.
    std::shared_ptr<const Audit> audit_;
    std::shared_ptr<const Audit> earlier_;
    std::shared_ptr<const Review> review_;
    std::optional<double> progress_;
    std::optional<Finding> shown_;
    std::shared_ptr<const PickedImages> picked_; ///< What this has put in the filter.
    std::optional<SetId> scope_;
    LatestJob<Reviewed> reviewing_;
    std::stop_source job_;
    std::stop_source lifetime_;
    /// Its own, so that a long audit holds up no view. Last, so that it is waited for while the rest stands.
    QThreadPool thread_;
};

} // namespace oodscope
