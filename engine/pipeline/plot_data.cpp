#include "pipeline/plot_data.h"

#include "metrics/cut.h"
#include "metrics/detection.h"

#include <cmath>

namespace oodscope {

std::optional<ScoreRange> scoreRange(const Snapshot& snapshot) {
    std::optional<ScoreRange> range;
    for (const SetView& set : snapshot.sets) {
        if (!set.sortedScores->empty()) {
            const ScoreRange own{set.sortedScores->front(), set.sortedScores->back()};
            range = range ? ScoreRange{std::min(range->low, own.low), std::max(range->high, own.high)} : own;
        }
    }
    return range;
}

std::vector<std::size_t> scoreHistogram(const SetView& set, ScoreRange range, int bins) {
    std::vector<std::size_t> counts;
    std::size_t before = countBelow(*set.sortedScores, range.low);
    for (int bin = 1; bin <= bins; ++bin) {
        const double edge = bin < bins ? range.low + (range.high - range.low) * bin / bins
                                       : std::nextafter(range.high, HUGE_VAL);
        const std::size_t below = countBelow(*set.sortedScores, edge);
        counts.push_back(below - before);
        before = below;
    }
    return counts;
}

std::vector<RocPoint> rocCurve(const Snapshot& snapshot, const SetView& outliers) {
    constexpr std::size_t mostPoints = 1000;
    return rocPoints(*snapshot.idScores, *outliers.sortedScores, mostPoints);
}

} // namespace oodscope
