#include "ui/threshold/score_histogram.h"

#include "ui/common/wording.h"
#include "ui/plots/probability_ticker.h"
#include "ui/state/readings.h"
#include "ui/theme/theme.h"

#include <cmath>
#include <numeric>

namespace oodscope {
namespace {

constexpr int tagStrip = 22;

} // namespace

ScoreHistogram::ScoreHistogram(SharedState& state)
    : Plot(state, "histogram", "Histogram of scores",
           "Drag the line to move the threshold. Click a bin or drag across several to see their images. "
           "Arrow keys step through the bins, and with Shift move the threshold.") {
    axisRect()->setMinimumMargins({0, tagStrip, 12, 0});
    usePercentTicks(yAxis);
    yAxis->setLabel("Share of its set");
}

void ScoreHistogram::rebuild() {
    // The scale must not move under the user's hand.
    if (!draggingThreshold_ && !brush_) {
        range_ = scoreRange(snapshot()).value_or(ScoreRange{0, 1});
        if (range_.high <= range_.low) {
            range_ = {range_.low - 0.5, range_.high + 0.5};
        }
    }
    const ScoreInfo& score = state().score();
    xAxis->setRange(edgeOf(-1), edgeOf(bins + 1));
    xAxis->setTicker(score.isLogOdds ? QSharedPointer<ProbabilityTicker>::create()
                                     : QSharedPointer<QCPAxisTicker>::create());
    xAxis->ticker()->setTickCount(std::max(3, width() / 90));
    xAxis->setLabel(shown(score.title) + (score.isLogOdds ? " (log-odds scale)" : "") +
                    ": higher is more familiar");

    clearGraphs();
    auto sets = plottedSets(snapshot(), state().filter());
    // All others are read against the ID images, so those lie on top.
    std::ranges::stable_partition(sets, [](const SetView* set) { return set->role != Role::Id; });
    for (const SetView* set : sets) {
        addSet(*set);
    }
    yAxis->rescale();
    yAxis->setRange(0, yAxis->range().upper * 1.05);
}

void ScoreHistogram::addSet(const SetView& set) {
    const std::vector<std::size_t> counts = scoreHistogram(set, range_, bins);
    QCPGraph* steps = addGraph();
    steps->addData(edgeOf(-1), 0);
    for (int bin = 0; bin < bins; ++bin) {
        steps->addData(edgeOf(bin),
                       static_cast<double>(counts[bin]) / static_cast<double>(set.counts.scored));
    }
    steps->addData(edgeOf(bins), 0);

    const bool setAside = state().filter().set.value_or(set.id) != set.id;
    const QColor colour = state().colourOf(set.id);
    steps->setName(shown(set.name));
    steps->setLineStyle(QCPGraph::lsStepLeft);
    steps->setPen(QPen(faded(colour, setAside ? 0.3F : 1), 2));
    // Its edges are all level or upright, so smoothing would only blur them and take time.
    steps->setAntialiased(false);
    steps->setAntialiasedFill(false);
    steps->setBrush(faded(colour, setAside ? 0.04F : set.role == Role::Id ? 0.32F : 0.15F));
}

void ScoreHistogram::drawMarks(QPainter& painter) {
    if (const auto picked = brush_ ? brush_ : state().filter().score) {
        drawPick(painter, boxOf(*picked, {}));
    }
    if (const auto marker = tpr95Threshold(snapshot())) {
        const double x = pixelOfScore(*marker);
        painter.setPen(QPen(colours().muted, 1, Qt::DashLine));
        painter.drawLine(QLineF(x, area().top(), x, area().bottom()));
    }
    if (const auto threshold = state().threshold()) {
        drawThreshold(painter, *threshold);
    }
    if (const auto image = state().selection()) {
        if (const auto score = activeScoreOf(snapshot(), *image)) {
            const QPointF tip(pixelOfScore(*score), area().bottom() - 8);
            painter.setPen(QPen(colours().surface, 1));
            painter.setBrush(colours().text);
            painter.drawPolygon(QPolygonF{tip, tip + QPointF(-6, 10), tip + QPointF(6, 10)});
        }
    }
}

void ScoreHistogram::drawThreshold(QPainter& painter, double threshold) {
    const Colours& scheme = colours();
    const double x = pixelOfScore(threshold);
    painter.fillRect(boxOf({.high = threshold}, {}), faded(scheme.flagged, 0.06F));
    painter.setPen(QPen(scheme.text, 2));
    painter.drawLine(QLineF(x, tagStrip / 2.0, x, area().bottom()));

    const QString value = scoreText(state().score(), threshold);
    const double half = painter.fontMetrics().horizontalAdvance(value) / 2.0 + 5;
    const QRectF tag = drawTag(painter, {x - half, 0}, value, scheme.surface, scheme.text);

    const double height = painter.fontMetrics().height() + 4;
    const auto drawSide = [&](const QRectF& room, Qt::Alignment side, const QString& text,
                              const QColor& colour) {
        if (painter.fontMetrics().horizontalAdvance(text) <= room.width()) {
            painter.setPen(colour);
            painter.drawText(room, static_cast<int>(side | Qt::AlignVCenter), text);
        }
    };
    drawSide({0, 0, tag.left() - 6, height}, Qt::AlignRight, "← flagged", scheme.flagged);
    drawSide({tag.right() + 6, 0, area().right() - tag.right() - 10, height}, Qt::AlignLeft, "accepted →",
             scheme.accepted);
}

void ScoreHistogram::follow(const Gesture& gesture) {
    if (!gesture.isDrag && !gesture.finished) {
        draggingThreshold_ = grabsThreshold(gesture.start);
    }
    const double score = xAxis->pixelToCoord(gesture.end.x());
    if (draggingThreshold_) {
        draggingThreshold_ = !gesture.finished;
        if (gesture.isDrag || gesture.start.y() < area().top()) {
            state().cutAt(std::clamp(score, xAxis->range().lower, xAxis->range().upper));
        }
    } else if (gesture.isDrag) {
        brush_ = intervalBetween(*xAxis, gesture.start.x(), gesture.end.x());
        if (gesture.finished) {
            pick(*std::exchange(brush_, std::nullopt));
        }
        redrawMarks();
    } else if (gesture.finished && area().contains(gesture.end)) {
        pickBin(binOf(score));
    }
}

void ScoreHistogram::step(QPoint direction, Qt::KeyboardModifiers modifiers) {
    if (modifiers.testFlag(Qt::ShiftModifier)) {
        const double stride = (edgeOf(1) - edgeOf(0)) / 4;
        state().cutAt(std::clamp(state().threshold().value_or(range_.low) + direction.x() * stride,
                                 range_.low, range_.high));
    } else if (const auto picked = state().filter().score) {
        const double centre = std::midpoint(picked->low, std::min(picked->high, range_.high));
        pickBin(std::clamp(binOf(centre) + direction.x(), 0, bins - 1));
    } else {
        pickBin(direction.x() < 0 ? bins - 1 : 0);
    }
}

QString ScoreHistogram::describeAt(QPointF position) const {
    const int bin = binOf(xAxis->pixelToCoord(position.x()));
    const ScoreInfo& score = state().score();
    QStringList lines{"Scores from " + scoreText(score, edgeOf(bin)) + " to " +
                      scoreText(score, edgeOf(bin + 1))};
    for (const SetView* set : plottedSets(snapshot(), state().filter())) {
        lines << shown(set->name) + ": " + countText(scoreHistogram(*set, range_, bins)[bin], "image");
    }
    lines << "The dashed line is where TNR@TPR95 is measured, and the triangle is the selected image.";
    return lines.join('\n');
}

Qt::CursorShape ScoreHistogram::cursorAt(QPointF position) const {
    return grabsThreshold(position) ? Qt::SplitHCursor : Qt::CrossCursor;
}

double ScoreHistogram::pixelOfScore(double score) const {
    return std::clamp(xAxis->coordToPixel(score), area().left(), area().right());
}

bool ScoreHistogram::grabsThreshold(QPointF position) const {
    const auto threshold = state().threshold();
    return position.y() < area().top() ||
           (threshold && std::abs(position.x() - pixelOfScore(*threshold)) <= 6);
}

double ScoreHistogram::edgeOf(int bin) const {
    return range_.low + (range_.high - range_.low) * bin / bins;
}

int ScoreHistogram::binOf(double score) const {
    return static_cast<int>(
        std::clamp(bins * (score - range_.low) / (range_.high - range_.low), 0.0, bins - 1.0));
}

void ScoreHistogram::pickBin(int bin) {
    // The last bin also holds the highest score.
    pick(bin == bins - 1 ? Interval{.low = edgeOf(bin)} : Interval{edgeOf(bin), edgeOf(bin + 1)});
}

void ScoreHistogram::pick(Interval scores) {
    ImageFilter filter = state().filterWithoutPick();
    filter.score = scores;
    state().setFilter(filter);
}

} // namespace oodscope
