#include "ui/compare/figures.h"

#include "ui/common/wording.h"

#include <cmath>

namespace oodscope {

QString pointsText(double share) {
    return fixedText(100 * share, 1);
}

QString intervalText(const Estimate& estimate) {
    const double high = std::ceil(1000 * estimate.high) / 1000;
    return pointsText(std::floor(1000 * estimate.low) / 1000) + "–" + (high >= 1 ? "100" : pointsText(high));
}

QString gainText(double gain) {
    const QString size = pointsText(std::abs(gain));
    return size == pointsText(0) ? size : (gain > 0 ? "▲ " : "▼ ") + size;
}

QString modelLetter(std::size_t model) {
    return model == 0 ? "A" : "B";
}

std::size_t rtlBaseOf(const Snapshot& snapshot) {
    const auto base = std::ranges::find(snapshot.scores, snapshot.scoreSettings.rtlBase, &ScoreInfo::id);
    return base == snapshot.scores.end() ? 0 : base - snapshot.scores.begin();
}

} // namespace oodscope
