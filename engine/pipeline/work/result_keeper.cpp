#include "pipeline/work/result_keeper.h"

#include <format>
#include <utility>

namespace oodscope {
namespace {

std::string resultsIn(const Snapshot& snapshot) {
    std::string text = std::format("{} {}", snapshot.temperature.value, snapshot.bins);
    for (const SetView& set : snapshot.sets) {
        text += std::format(" {} {}", static_cast<std::uint32_t>(set.id),
                            set.calibration ? set.calibration->nll : 0);
    }
    for (const ScoreInfo& score : snapshot.scores) {
        text += std::format(" {}", score.isReady ? score.scale : 0);
    }
    return text;
}

} // namespace

void ResultKeeper::offer(const KeptResults& kept, const Snapshot& snapshot, Role reference) {
    if (std::ranges::any_of(snapshot.sets, [](const SetView& set) { return set.counts.waiting > 0; })) {
        return;
    }
    if (const std::string results = resultsIn(snapshot); std::exchange(offered_, results) == results) {
        return;
    }
    const std::scoped_lock lock(mutex_);
    waiting_ = [kept, snapshot, reference] { kept.keep(snapshot, reference); };
    if (!std::exchange(isWriting_, true)) {
        thread_ = std::jthread([this] { write(); });
    }
}

void ResultKeeper::write() {
    while (true) {
        std::function<void()> work;
        {
            const std::scoped_lock lock(mutex_);
            work = std::exchange(waiting_, {});
            isWriting_ = work != nullptr;
        }
        if (!work) {
            return;
        }
        try {
            work();
        } catch (const std::bad_alloc&) { // NOLINT(bugprone-empty-catch): the cache may always do without.
        }
    }
}

} // namespace oodscope
