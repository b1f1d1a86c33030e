#include "ui/calibration/reliability_plot.h"

#include "ui/common/look.h"
#include "ui/common/wording.h"
#include "ui/theme/theme.h"

namespace oodscope {
namespace {

constexpr int countsGap = 9;

} // namespace

ReliabilityPlot::ReliabilityPlot(SharedState& state)
    : Plot(state, "reliability", "Reliability diagram",
           "Bars show how often the model is right at each confidence, under the number of images. Hatching "
           "is "
           "the gap to its mean confidence. Click a bin, or use the arrow keys, to see its images.") {
    for (QCPAxis* axis : {xAxis, yAxis}) {
        usePercentTicks(axis);
        axis->setRange(0, 1);
    }
    xAxis->setLabel("Confidence");
    yAxis->setLabel("Accuracy");
}

void ReliabilityPlot::showSet(SetId set) {
    if (std::exchange(set_, set) != set) {
        invalidate();
    }
}

void ReliabilityPlot::rebuild() {
    const SetView* set = snapshot().find(set_);
    bins_ = set != nullptr && set->calibration ? set->calibration->bins : std::vector<ReliabilityBin>();

    // The counts stand in a strip over the bars, and turn upright where the bins are too narrow for them.
    const QFontMetrics metrics(captionFont());
    int widest = 0;
    int pitchNeeded = 0;
    for (int before = 0; const ReliabilityBin& bin : bins_) {
        const int own = metrics.horizontalAdvance(countText(bin.count));
        widest = std::max(widest, own);
        pitchNeeded = std::max(pitchNeeded, (std::exchange(before, own) + own) / 2 + 3);
    }
    constexpr int besideBars = 80;
    countsUpright_ = pitchNeeded * std::ssize(bins_) > width() - besideBars;
    axisRect()->setMinimumMargins({0, (countsUpright_ ? widest : metrics.height()) + countsGap + 2, 18, 0});
}

void ReliabilityPlot::drawData(QPainter& painter) {
    const Colours& scheme = colours();
    for (const ReliabilityBin& bin : bins_) {
        if (bin.count == 0) {
            continue;
        }
        const auto bar = [&](double one, double other) {
            return boxOf({bin.low, bin.high}, {std::min(one, other), std::max(one, other)})
                .adjusted(1, 0, -1, 0);
        };
        painter.fillRect(bar(0, bin.accuracy), faded(state().colourOf(set_), 0.8F));
        const QRectF gap = bar(bin.accuracy, bin.confidence);
        painter.fillRect(gap, faded(scheme.flagged, 0.12F));
        painter.setPen(faded(scheme.flagged, 0.7F));
        painter.setBrush(QBrush(faded(scheme.flagged, 0.7F), Qt::BDiagPattern));
        painter.drawRect(gap);
        drawCount(painter, bin);
    }
    painter.setPen(QPen(scheme.muted, 1, Qt::DashLine));
    painter.drawLine(pixelOf(0, 0), pixelOf(1, 1));
    painter.drawText(QRectF(0, 0, area().left() - 6, area().top() - countsGap),
                     Qt::AlignRight | Qt::AlignBottom, "Images");
}

void ReliabilityPlot::drawCount(QPainter& painter, const ReliabilityBin& bin) const {
    painter.save();
    painter.setPen(colours().text);
    painter.translate(xAxis->coordToPixel((bin.low + bin.high) / 2), area().top() - countsGap);
    if (countsUpright_) {
        painter.rotate(-90);
    }
    const int alignment =
        countsUpright_ ? Qt::AlignLeft | Qt::AlignVCenter : Qt::AlignHCenter | Qt::AlignBottom;
    painter.drawText(QRectF(), alignment | Qt::TextDontClip, countText(bin.count));
    painter.restore();
}

void ReliabilityPlot::drawMarks(QPainter& painter) {
    if (const auto bin = pickedBin()) {
        drawPick(painter, boxOf({bins_[*bin].low, bins_[*bin].high}, {}));
    }
}

void ReliabilityPlot::follow(const Gesture& gesture) {
    if (!bins_.empty() && gesture.start.x() >= area().left()) {
        pick(binAt(gesture.end));
    }
}

void ReliabilityPlot::step(QPoint direction, Qt::KeyboardModifiers /*modifiers*/) {
    const int last = static_cast<int>(bins_.size()) - 1;
    if (last >= 0) {
        const auto bin = pickedBin();
        pick(bin ? std::clamp(*bin + direction.x(), 0, last) : last);
    }
}

QString ReliabilityPlot::describeAt(QPointF position) const {
    if (bins_.empty()) {
        return {};
    }
    const ReliabilityBin& bin = bins_[binAt(position)];
    if (bin.count == 0) {
        return "No image falls in this bin.";
    }
    return QString("%1: %2 right, at a mean confidence of %3")
        .arg(countText(bin.count, "image"), percentText(bin.accuracy), percentText(bin.confidence));
}

int ReliabilityPlot::binAt(QPointF position) const {
    const auto found =
        std::ranges::lower_bound(bins_, xAxis->pixelToCoord(position.x()), {}, &ReliabilityBin::high);
    return static_cast<int>(std::min(found, bins_.end() - 1) - bins_.begin());
}

std::optional<int> ReliabilityPlot::pickedBin() const {
    const ImageFilter& filter = state().filter();
    return filter.set == set_ && filter.reliabilityBin < std::ssize(bins_) ? filter.reliabilityBin
                                                                           : std::nullopt;
}

void ReliabilityPlot::pick(int bin) {
    ImageFilter filter = state().filterWithoutPick();
    filter.set = set_;
    filter.reliabilityBin = bin;
    state().setFilter(filter);
}

} // namespace oodscope
