#include "ui/calibration/reliability_plot.h"

#include "ui/common/look.h"
#include "ui/common/wording.h"
#include "ui/plots/probability_ticker.h"
#include "ui/theme/theme.h"

namespace oodscope {
namespace {

constexpr int countsGap = 7;
constexpr float barOpacity = 0.55F;
constexpr float gapOpacity = 0.3F;

double logOddsOf(double probability) {
    return std::log(probability) - std::log1p(-probability);
}

QString rangeText(const ReliabilityBin& bin) {
    const auto edge = [](double value) {
        return value == 0 || value == 1 ? fixedText(value, 0) : probabilityText(logOddsOf(value));
    };
    return "Confidence " + edge(bin.low) + " to " + edge(bin.high);
}

} // namespace

ReliabilityPlot::ReliabilityPlot(SharedState& state)
    : StudyPlot(
          state, "reliability", "Reliability diagram",
          "Bars show how often the model is right at each confidence. A calibrated model’s dots lie on the "
          "dashed line. Click a bin, or use the arrow keys, to see its images.") {
    usePercentTicks(yAxis);
    yAxis->setRange(0, 1);
    yAxis->setLabel("Accuracy");
}

std::vector<LegendEntry> ReliabilityPlot::legendEntries() const {
    if (!study()) {
        return {};
    }
    std::vector<LegendEntry> entries{{study()->hasTemperature() ? "After" : "Accuracy",
                                      faded(state().colourOf(study()->request.set), barOpacity)},
                                     {"Gap", faded(colours().flagged, gapOpacity)},
                                     {"95 % interval", colours().text, Qt::SolidLine},
                                     {"Ideal", colours().muted, Qt::DashLine}};
    if (study()->hasTemperature()) {
        entries.insert(entries.begin(), {"Before", colours().caution, Qt::SolidLine});
    }
    return entries;
}

QString ReliabilityPlot::savedCaption() const {
    if (!study()) {
        return {};
    }
    const auto eceText = [this](const Reliability& one) {
        return QString("%1 %2 (noise floor %3)")
            .arg(isInLogOdds() ? "adaptive ECE" : "ECE",
                 fixedText(isInLogOdds() ? one.figures.adaptiveEce : one.figures.ece, 4),
                 fixedText(isInLogOdds() ? one.adaptiveNoiseFloor : one.figures.eceNoiseFloor, 4));
    };
    QString caption = QString("%1 · %2 %3 bins\nAt T = 1: %4.")
                          .arg(StudyPlot::savedCaption(), countText(bins().size()),
                               shown(nameOf(study()->request.binning)), eceText(*study()->before));
    if (study()->hasTemperature()) {
        caption += QString(" At T = %1: %2.")
                       .arg(fixedText(study()->request.temperature.value, 3), eceText(*study()->after));
    }
    return (caption + '\n' + shownLines(study()->notes)).trimmed();
}

double ReliabilityPlot::placeOf(double confidence) const {
    // Beyond this, a double cannot tell a probability from 1.
    constexpr double farthest = 37;
    return isInLogOdds() ? std::clamp(logOddsOf(confidence), -farthest, farthest) : confidence;
}

void ReliabilityPlot::rebuild() {
    if (study() && isInLogOdds()) {
        layOutEqualCount();
    } else if (study()) {
        layOutEqualWidth();
    }
}

// The counts stand in a strip over the bars, and turn upright where the bins are too narrow for them.
void ReliabilityPlot::layOutEqualWidth() {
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
    axisRect()->setMinimumMargins({0, strip + countsGap + 2, 22, 0});
}

void ReliabilityPlot::layOutEqualCount() {
    counts_ = Counts::Hidden;
    const auto& before = study()->before->figures.bins;
    const double low = placeOf(std::min(bins().front().confidence, before.front().confidence));
    // An overconfident model's own curve runs far beyond, and would squeeze the bars.
    const double high = placeOf(bins().back().confidence);
    const double margin = 0.3 + 0.06 * (high - low);
    xAxis->setTicker(QSharedPointer<ProbabilityTicker>::create());
    xAxis->setRange(low - margin, high + margin);
    const auto [fewest, most] = std::ranges::minmax(bins(), {}, &ReliabilityBin::count);
    xAxis->setLabel(QString("Confidence (log-odds scale); %1%2 a bin")
                        .arg(fewest.count < most.count ? countText(fewest.count) + " to " : QString(),
                             countText(most.count, "image")));
    axisRect()->setMinimumMargins({0, 8, 22, 0});
}

void ReliabilityPlot::drawData(QPainter& painter) {
    if (!study()) {
        return;
    }
    for (std::size_t bin = 0; bin < bins().size(); ++bin) {
        if (const auto& accuracy = study()->latest().accuracies[bin]) {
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
        painter.drawText(QRectF(0, 0, area().left() - 6, area().top() - countsGap),
                         Qt::AlignRight | Qt::AlignBottom, "Images");
    }
    if (study()->hasTemperature()) {
        drawBefore(painter);
    }
}

void ReliabilityPlot::drawBin(QPainter& painter, const ReliabilityBin& bin, const Estimate& accuracy) const {
    const auto bar = [&](double one, double other) {
        const QRectF box = boxOf(spanOf(bin), {std::min(one, other), std::max(one, other)});
        const double inset = std::min(0.75, box.width() / 6);
        return box.adjusted(inset, 0, -inset, 0);
    };
    const QRectF whole = bar(0, bin.accuracy);
    painter.fillRect(whole, faded(state().colourOf(study()->request.set), barOpacity));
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

void ReliabilityPlot::drawCount(QPainter& painter, const ReliabilityBin& bin) const {
    painter.save();
    painter.translate(xAxis->coordToPixel((bin.low + bin.high) / 2), area().top() - countsGap);
    const bool upright = counts_ == Counts::Upright;
    painter.rotate(upright ? -90 : 0);
    const int alignment = upright ? Qt::AlignLeft | Qt::AlignVCenter : Qt::AlignHCenter | Qt::AlignBottom;
    painter.drawText(QRectF(), alignment | Qt::TextDontClip, countText(bin.count));
    painter.restore();
}

void ReliabilityPlot::drawBefore(QPainter& painter) const {
    QPolygonF curve;
    for (const ReliabilityBin& bin : study()->before->figures.bins) {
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

void ReliabilityPlot::drawMarks(QPainter& painter) {
    if (const auto part = pickedPart(); part && part->x() < std::ssize(bins())) {
        drawPick(painter, boxOf(spanOf(bins()[part->x()]), {}));
    }
}

void ReliabilityPlot::follow(const Gesture& gesture) {
    if (study() && gesture.start.x() >= area().left()) {
        pickBin(binAt(gesture.end));
    }
}

void ReliabilityPlot::step(QPoint direction, Qt::KeyboardModifiers /*modifiers*/) {
    if (study()) {
        const int last = static_cast<int>(bins().size()) - 1;
        const auto part = pickedPart();
        pickBin(part ? std::clamp(part->x() + direction.x(), 0, last) : last);
    }
}

QString ReliabilityPlot::describeAt(QPointF position) const {
    if (!study()) {
        return {};
    }
    const int index = binAt(position);
    const ReliabilityBin& bin = bins()[index];
    const auto& accuracy = study()->latest().accuracies[index];
    if (!accuracy) {
        return rangeText(bin) + ": no image.";
    }
    return QString("%1: %2, of which %3 are right (%4 to %5), at a mean confidence of %6.")
        .arg(rangeText(bin), countText(bin.count, "image"), percentText(accuracy->value),
             percentText(accuracy->low), percentText(accuracy->high), percentText(bin.confidence));
}

int ReliabilityPlot::binAt(QPointF position) const {
    const auto found =
        std::ranges::lower_bound(bins(), xAxis->pixelToCoord(position.x()), {},
                                 [this](const ReliabilityBin& bin) { return placeOf(bin.high); });
    return static_cast<int>(std::min(found, bins().end() - 1) - bins().begin());
}

void ReliabilityPlot::pickBin(int bin) {
    QString title = rangeText(bins()[bin]);
    if (study()->hasTemperature()) {
        title += study()->isCrossFitted ? ", cross-fitted"
                                        : " at T = " + fixedText(study()->request.temperature.value, 3);
    }
    pick({bin, 0}, title,
         [bin](const ShownStudy& of) { return imagesOfBin(of.request.set, of.latest(), bin); });
}

} // namespace oodscope
