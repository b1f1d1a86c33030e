#pragma once

#include "ui/common/latest_job.h"
#include "ui/status/banner.h"

namespace oodscope {

class SharedState;

/// Warns of images that are in two sets. Once dismissed, it comes back only for other images or roles.
class OverlapBar : public Banner {
public:
    explicit OverlapBar(SharedState& state);

private:
    void present(const QStringList& warnings);

    std::string askedOf_; ///< What the answer depends on, so that it is not worked out for every snapshot.
    QStringList warnings_;
    LatestJob<QStringList> job_;
};

} // namespace oodscope
