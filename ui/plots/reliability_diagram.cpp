#include "ui/plots/reliability_diagram.h"

#include "ui/common/look.h"
#include "ui/common/wording.h"
#include "ui/plots/probability_ticker.h"
#include "ui/theme/theme.h"

namespace oodscope {
namespace {

constexpr float barOpacity = 0.55F;
constexpr float gapOpacity = 0.3F;

/// Over the bars, and clear of the top tick's label.
int countsGap() {
    return QFontMetrics(captionFont()).height() / 2 + 1;
}

double logOddsOf(double probability) {
    return std::log(probability) - std::log1p(-probability);
}

} // namespace

ReliabilityDiagram::ReliabilityDiagram(SharedState& state, const QString& objectName, const QString& name,
                                       const QString& instructions)
    : Plot(state, objectName, name, instructions) {
    usePercentTicks(yAxis);
    yAxis->setRange(0, 1);
}

QString ReliabilityDiagram::rangeText(const ReliabilityBin& bin) {
    const auto edge = [](double value) {
        return value == 0 || value == 1 ? fixedText(value, 0) : probabilityText(logOddsOf(value));
    };
    return "Confidence " + edge(bin.low) + " to " + edge(bin.high);
}

std::vector<LegendEntry> ReliabilityDiagram::legendEntries() const {
    if (bins().empty()) {
        return {};
    }
    std::vector<LegendEntry> entries{
        {!content().before.empty() ? "After" : content().rateName, faded(content().colour, barOpacity)},
        {"Gap", faded(colours().flagged, gapOpacity)},
        {"95 % interval", colours().text, Qt::SolidLine},
        {"Ideal", colours().muted, Qt::DashLine}};
    if (!content().before.empty()) {
        entries.insert(entries.begin(), {"Before", colours().caution, Qt::SolidLine});
    }
    return entries;
}

double ReliabilityDiagram::placeOf(double confidence) const {
    // Beyond this, a double cannot tell a probability from 1.
    constexpr double farthest = 37;
    return isInLogOdds() ? std::clamp(logOddsOf(confidence), -farthest, farthest) : confidence;
}

void ReliabilityDiagram::rebuild() {
    yAxis->setLabel(content().rateName);
    if (!bins().empty() && isInLogOdds()) {
        layOutEqualCount();
    } else if (!bins().empty()) {
        layOutEqualWidth();
    }
}

// The counts stand in a strip over the bars, and turn upright where the bins are too narrow for them.
void ReliabilityDiagram::layOutEqualWidth() {
    usePercentTicks(xAxis);
    xAxis->setRange(0, 1);
    xAxis->setLabel("Confidence");
    const QFontMetrics metrics(captionFont());
    int widest = 0;
    int pitchNeeded = 0;
    for (int before = 0; const ReliabilityBin& bin : bins()) {
        const int own = metrics.horizontalAdvance(countText(bin.count));
        widest = std::max(widest, own);
        pitchNeeded = std::max(pitchNeeded, (std::exchange(before, own) + own) / 2 + 3);
    }
    constexpr int besideBars = 80;
    const auto pitch = (width() - besideBars) / std::ssize(bins());
    counts_ = pitch >= pitchNeeded          ? Counts::Level
              : pitch > metrics.capHeight() ? Counts::Upright
                                            : Counts::Hidden;
    const int strip = counts_ == Counts::Upright ? widest : counts_ == Counts::Level ? metrics.height() : 0;
    axisRect()->setMinimumMargins({0, strip + countsGap() + 2, 22, 0});
}

void ReliabilityDiagram::layOutEqualCount() {
    counts_ = Counts::Hidden;
    const std::span before = content().before.empty() ? bins() : content().before;
    const double low = placeOf(std::min(bins().front().confidence, before.front().confidence));
    // An overconfident model's own curve runs far beyond, and would squeeze the bars.
    const double high = placeOf(bins().back().confidence);
    const double margin = 0.3 + 0.06 * (high - low);
    xAxis->setTicker(QSharedPointer<ProbabilityTicker>::create());
    xAxis->setRange(low - margin, high + margin);
    const auto [fewest, most] = std::ranges::minmax(bins(), {}, &ReliabilityBin::count);
    xAxis->setLabel(QString("Confidence (log-odds scale); %1%2 a bin")
                        .arg(fewest.count < most.count ? countText(fewest.count) + " to " : QString(),
                             content().count(most.count)));
    axisRect()->setMinimumMargins({0, 8, 22, 0});
}

void ReliabilityDiagram::drawData(QPainter& painter) {
    if (bins().empty()) {
        return;
    }
    for (std::size_t bin = 0; bin < bins().size(); ++bin) {
        if (const auto& accuracy = content().rates[bin]) {
            drawBin(painter, bins()[bin], *accuracy);
        }
    }
    QPolygonF ideal;
    constexpr int steps = 80;
    for (int index = 0; index <= steps; ++index) {
        const double place = xAxis->range().lower + xAxis->range().size() * index / steps;
        ideal << pixelOf(place, isInLogOdds() ? 1 / (1 + std::exp(-place)) : place);
    }
    painter.setPen(QPen(colours().muted, 1, Qt::DashLine));
    painter.drawPolyline(ideal);
    if (counts_ != Counts::Hidden) {
        painter.drawText(QRectF(0, 0, area().left() - 6, area().top() - countsGap()),
                         Qt::AlignRight | Qt::AlignBottom, content().heading);
    }
    if (!content().before.empty()) {
        drawBefore(painter);
    }
}

void ReliabilityDiagram::drawBin(QPainter& painter, const ReliabilityBin& bin,
                                 const Estimate& accuracy) const {
    const auto bar = [&](double one, double other) {
        const QRectF box = boxOf(spanOf(bin), {std::min(one, other), std::max(one, other)});
        const double inset = std::min(0.75, box.width() / 6);
        return box.adjusted(inset, 0, -inset, 0);
    };
    const QRectF whole = bar(0, bin.accuracy);
    painter.fillRect(whole, faded(content().colour, barOpacity));
    painter.fillRect(bar(bin.accuracy, bin.confidence), faded(colours().flagged, gapOpacity));
    const double place = placeOf(bin.confidence);
    painter.setPen(QPen(colours().text, 1));
    painter.setBrush(colours().text);
    painter.drawLine(pixelOf(place, accuracy.low), pixelOf(place, accuracy.high));
    const double radius = std::clamp(whole.width() / 5, 1.0, 2.2);
    painter.drawEllipse(pixelOf(place, accuracy.value), radius, radius);
    if (counts_ != Counts::Hidden) {
        drawCount(painter, bin);
    }
}

void ReliabilityDiagram::drawCount(QPainter& painter, const ReliabilityBin& bin) const {
    painter.save();
    painter.translate(xAxis->coordToPixel((bin.low + bin.high) / 2), area().top() - countsGap());
    const bool upright = counts_ == Counts::Upright;
    painter.rotate(upright ? -90 : 0);
    const int alignment = upright ? Qt::AlignLeft | Qt::AlignVCenter : Qt::AlignHCenter | Qt::AlignBottom;
    painter.drawText(QRectF(), alignment | Qt::TextDontClip, countText(bin.count));
    painter.restore();
}

void ReliabilityDiagram::drawBefore(QPainter& painter) const {
    QPolygonF curve;
    for (const ReliabilityBin& bin : content().before) {
        if (bin.count > 0) {
            curve << pixelOf(placeOf(bin.confidence), bin.accuracy);
        }
    }
    painter.setClipRect(area().adjusted(0, -4, isInLogOdds() ? 0 : 4, 4));
    painter.setPen(QPen(colours().caution, 1.4));
    painter.setBrush(colours().surface);
    painter.drawPolyline(curve);
    for (const QPointF point : curve) {
        painter.drawEllipse(point, 2.2, 2.2);
    }
}

void ReliabilityDiagram::drawMarks(QPainter& painter) {
    if (const auto bin = pickedBin(); bin && *bin < std::ssize(bins())) {
        drawPick(painter, boxOf(spanOf(bins()[*bin]), {}));
    }
}

void ReliabilityDiagram::follow(const Gesture& gesture) {
    if (!bins().empty() && gesture.start.x() >= area().left()) {
        pickBin(binAt(gesture.end));
    }
}

void ReliabilityDiagram::step(QPoint direction, Qt::KeyboardModifiers /*modifiers*/) {
    if (!bins().empty()) {
        const int last = static_cast<int>(bins().size()) - 1;
        const auto bin = pickedBin();
        pickBin(bin ? std::clamp(*bin + direction.x(), 0, last) : last);
    }
}

QString ReliabilityDiagram::describeAt(QPointF position) const {
    if (bins().empty()) {
        return {};
    }
    const int index = binAt(position);
    const ReliabilityBin& bin = bins()[index];
    const auto& accuracy = content().rates[index];
    if (!accuracy) {
        return rangeText(bin) + ": none.";
    }
    return QString("%1: %2, of which %3 are right (%4 to %5), at a mean confidence of %6.")
        .arg(rangeText(bin), content().count(bin.count), percentText(accuracy->value),
             percentText(accuracy->low), percentText(accuracy->high), percentText(bin.confidence));
}

int ReliabilityDiagram::binAt(QPointF position) const {
    const std::span all = bins();
    const auto found =
        std::ranges::lower_bound(all, xAxis->pixelToCoord(position.x()), {},
                                 [this](const ReliabilityBin& bin) { return placeOf(bin.high); });
    return static_cast<int>(std::min(found, all.end() - 1) - all.begin());
}

} // namespace oodscope
