#pragma once

#include "pipeline/comparison.h"
#include "ui/common/latest_job.h"

#include <QTimer>

#include <map>

namespace oodscope {

/// One model's scores against the outlier sets. It works off the interface thread, a few scores at a time,
/// and redoes only those whose values or images have changed.
class ComparisonCache {
public:
    explicit ComparisonCache(std::function<void()> changed);
    ~ComparisonCache() { stop_.request_stop(); }
    ComparisonCache(const ComparisonCache&) = delete;
    ComparisonCache& operator=(const ComparisonCache&) = delete;

    /// While it is not watched, it forgets what no longer holds, and starts nothing.
    void follow(SnapshotPtr snapshot, bool watched);

    const Snapshot& snapshot() const { return *snapshot_; }
    /// Always of the present model and sets, and of at least a third of the images that are scored by now.
    std::span<const Comparison> of(std::size_t score) const;
    /// Whether of() dates from before the score's settings or statistics last changed.
    bool isOutdated(std::size_t score) const;

private:
    struct Entry {
        std::uint64_t scale = 0;
        std::size_t images = 0;
        std::vector<Comparison> comparisons;
    };
    using Entries = std::map<std::size_t, Entry>;

    void startNext();
    void take(Entries entries);

    std::function<void()> changed_;
    SnapshotPtr snapshot_ = std::make_shared<const Snapshot>();
    Entries entries_;
    bool watched_ = false;
    bool awaitsAnswer_ = false;
    QTimer breather_;
    std::stop_source stop_;
    LatestJob<Entries> job_;
};

/// Whether both have the same id and ood sets, with the same images.
bool sameComparedSets(const Snapshot& one, const Snapshot& other);
/// Of the id and ood sets together.
SetCounts comparedCounts(const Snapshot& snapshot);

} // namespace oodscope
