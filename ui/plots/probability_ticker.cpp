#include "ui/plots/probability_ticker.h"

#include "ui/common/wording.h"

#include <cmath>
#include <numbers>

namespace oodscope {
namespace {

/// The log-odds of 1 − 10⁻ⁿ for n > 0, of 10ⁿ for n < 0, and of a half for 0.
double logOddsOfDecade(int decade) {
    const double size = std::abs(decade);
    return decade == 0 ? 0
                       : std::copysign(size * std::numbers::ln10 + std::log1p(-std::pow(10, -size)), decade);
}

} // namespace

QVector<double> ProbabilityTicker::createTickVector(double tickStep, const QCPRange& range) {
    const double stride = std::ceil(range.size() / std::numbers::ln10 / tickCount());
    constexpr double farthest = 1e6;
    if (range.size() < 2 * std::numbers::ln10 || std::max(-range.lower, range.upper) > farthest) {
        return QCPAxisTicker::createTickVector(tickStep, range);
    }
    const int first = static_cast<int>(std::floor(range.lower / std::numbers::ln10 / stride) * stride);
    QVector<double> ticks;
    for (int decade = first; logOddsOfDecade(decade) <= range.upper; decade += static_cast<int>(stride)) {
        ticks << logOddsOfDecade(decade);
    }
    return ticks;
}

QString ProbabilityTicker::getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/,
                                        int /*precision*/) {
    static const QRegularExpression idleZeros(R"(\.?0+(?=e|$))");
    const QString text = probabilityText(tick);
    const qsizetype exponent = text.contains('e') ? text.indexOf('e') : text.size();
    return text.left(exponent).remove(idleZeros) + text.mid(exponent);
}

} // namespace oodscope
