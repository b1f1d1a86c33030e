#include "ui/compare/comparison_cache.h"

#include "core/error.h"
#include "ui/state/readings.h"

#include <QDeadlineTimer>

namespace oodscope {
namespace {

using namespace std::chrono_literals;

std::vector<const SetView*> comparedSets(const Snapshot& snapshot) {
    return setsWhere(snapshot,
                     [](const SetView& set) { return set.role == Role::Id || set.role == Role::Ood; });
}

} // namespace

bool sameComparedSets(const Snapshot& one, const Snapshot& other) {
    return std::ranges::equal(comparedSets(one), comparedSets(other), [](const SetView* a, const SetView* b) {
        return a->id == b->id && a->role == b->role && a->images == b->images;
    });
}

SetCounts comparedCounts(const Snapshot& snapshot) {
    SetCounts counts;
    for (const SetView* set : comparedSets(snapshot)) {
        counts += set->counts;
    }
    return counts;
}

ComparisonCache::ComparisonCache(std::function<void()> changed)
    : changed_(std::move(changed)), job_([this](Entries entries) { take(std::move(entries)); }) {
    breather_.setSingleShot(true);
    QObject::connect(&breather_, &QTimer::timeout, &breather_, [this] { startNext(); });
}

void ComparisonCache::follow(SnapshotPtr snapshot, bool watched) {
    const SnapshotPtr before = std::exchange(snapshot_, std::move(snapshot));
    watched_ = watched;
    if (!sameModel(*before, *snapshot_) || !sameComparedSets(*before, *snapshot_)) {
        std::exchange(stop_, {}).request_stop();
        job_.abandon();
        awaitsAnswer_ = false;
        entries_.clear();
    } else if (breather_.isActive() && snapshot_->progress.activity == Activity::Scoring) {
        return;
    }
    startNext();
}

std::span<const Comparison> ComparisonCache::of(std::size_t score) const {
    const auto found = entries_.find(score);
    if (found == entries_.end() || !snapshot_->scores[score].unavailable.empty()) {
        return {};
    }
    // Figures from the first few images would pass for those of all that the view says are scored.
    if (constexpr std::size_t mostGrowth = 3;
        mostGrowth * found->second.images < comparedCounts(*snapshot_).scored) {
        return {};
    }
    return found->second.comparisons;
}

bool ComparisonCache::isOutdated(std::size_t score) const {
    const auto found = entries_.find(score);
    const ScoreInfo& info = snapshot_->scores[score];
    return found != entries_.end() && (!info.isReady || found->second.scale != info.scale);
}

void ComparisonCache::startNext() {
    const std::size_t images = comparedCounts(*snapshot_).scored;
    const auto imagesSeenBy = [this](std::size_t score) {
        return entries_.contains(score) && !isOutdated(score) ? entries_.at(score).images : 0;
    };
    std::vector<std::size_t> due;
    for (std::size_t score = 0; score < snapshot_->scores.size(); ++score) {
        if (snapshot_->scores[score].isReady && imagesSeenBy(score) != images) {
            due.push_back(score);
        }
    }
    if (!watched_ || awaitsAnswer_ || due.empty()) {
        return;
    }
    std::ranges::stable_sort(due, {}, imagesSeenBy);
    awaitsAnswer_ = true;
    job_.refresh([snapshot = snapshot_, due, images, stop = stop_.get_token()] {
        Entries entries;
        const QDeadlineTimer timeToShow(100ms);
        try {
            for (auto score = due.begin();
                 score != due.end() && (entries.empty() || !timeToShow.hasExpired()); ++score) {
                entries[*score] = Entry{snapshot->scores[*score].scale, images,
                                        compareWithEachSet(*snapshot, *score, stop)};
            }
        } catch (const Cancelled&) {
            entries.clear();
        }
        return entries;
    });
}

void ComparisonCache::take(Entries entries) {
    awaitsAnswer_ = false;
    for (auto& [score, entry] : entries) {
        entries_[score] = std::move(entry);
    }
    if (snapshot_->progress.activity == Activity::Scoring) {
        breather_.start(700ms); // The cores are better spent on the model.
    } else {
        startNext();
    }
    changed_();
}

} // namespace oodscope
