#include "ui/lab/trace_plot.h"

#include "ui/common/look.h"
#include "ui/common/wording.h"
#include "ui/lab/lab_wording.h"
#include "ui/plots/probability_ticker.h"
#include "ui/theme/theme.h"

namespace oodscope {
namespace {

int bandHeight() {
    return QFontMetrics(captionFont()).height() + 4;
}

QString axisName(LabPlot plot, const Snapshot& snapshot) {
    switch (plot) {
    case LabPlot::Score:
        return shown(snapshot.scores[snapshot.activeScore].title);
    case LabPlot::Entropy:
        return "Entropy, nats";
    case LabPlot::H:
    case LabPlot::G:
        return factorName(snapshot, plot == LabPlot::H ? "h" : "g");
    default:
        return "Confidence";
    }
}

} // namespace

TracePlot::TracePlot(LabState& lab)
    : Plot(lab.shared(), "trace", "Trace along a slider",
           "What the model would say at each position of the slider that was last touched. The line is "
           "dotted, and "
           "the band of classes above it red, where the image is flagged. Drag here, or use the arrow keys, "
           "to move "
           "that slider."),
      lab_(lab) {
    connect(&lab.runner(), &LabRunner::traceArrived, this, &TracePlot::invalidate);
    connect(&lab, &LabState::readingsChanged, this, &TracePlot::redrawMarks);
    connect(&lab, &LabState::settingsChanged, this, [this] {
        if (drawn_ != std::tuple(lab_.plot(), lab_.traced(), lab_.scene().edits.corruption)) {
            invalidate();
        }
    });
}

const LabRunner::Trace* TracePlot::trace() const {
    const LabRunner::Trace& traced = lab_.runner().trace();
    return traced.values.knob == lab_.traced() && !traced.values.positions.empty() ? &traced : nullptr;
}

std::optional<double> TracePlot::valueOf(const LabReading& reading) const {
    const std::array<std::optional<double>, labPlotNames.size()> values{
        reading.top().probability, reading.score, reading.entropy, reading.top().h, reading.evidence.g};
    return values.at(static_cast<std::size_t>(lab_.plot()));
}

QCPAxis* TracePlot::axisOf(std::size_t model) const {
    return model > 0 && yAxis2->visible() ? yAxis2 : yAxis;
}

QPointF TracePlot::pointOf(std::size_t model, double position, double value) const {
    return {xAxis->coordToPixel(position), axisOf(model)->coordToPixel(value)};
}

void TracePlot::rebuild() {
    drawn_ = {lab_.plot(), lab_.traced(), lab_.scene().edits.corruption};
    const KnobInfo& knob = infoOf(lab_.traced());
    const QString unit = shown(knob.unit).trimmed().replace("/255", "levels of 255").replace("°", "degrees");
    xAxis->setRange(knob.least, knob.most);
    xAxis->setLabel(knob.knob == Knob::Corruption
                        ? corruptionText(lab_.scene().edits.corruption) + ", severity"
                        : shown(knob.title) + ", " + unit);
    const LabRunner::Trace* traced = trace();
    if (traced == nullptr) {
        return;
    }
    const std::vector<SnapshotPtr>& models = traced->question.models;
    axisRect()->setMinimumMargins({0, 10 + static_cast<int>(models.size()) * bandHeight(), 18, 0});
    // Two different quantities must not share a scale.
    yAxis2->setVisible(axisName(lab_.plot(), *models.front()) != axisName(lab_.plot(), *models.back()));
    yAxis2->setBasePen(yAxis->basePen());
    yAxis2->setTickPen(yAxis->tickPen());
    yAxis2->setTickLength(0, 3);
    yAxis2->setSubTicks(false);
    yAxis2->setTickLabelFont(captionFont());
    yAxis2->setLabelFont(captionFont());
    scaleAxis(yAxis, *traced);
    if (yAxis2->visible()) {
        scaleAxis(yAxis2, *traced);
    }
}

void TracePlot::scaleAxis(QCPAxis* axis, const LabRunner::Trace& traced) {
    const std::size_t owner = axis == yAxis ? 0 : 1;
    const Snapshot& source = *traced.question.models[owner];
    axis->setLabel(axisName(lab_.plot(), source));
    if (yAxis2->visible()) {
        axis->setLabelColor(modelColour(owner));
        axis->setTickLabelColor(modelColour(owner));
    }
    if (lab_.plot() == LabPlot::Confidence) {
        usePercentTicks(axis);
        axis->setRange(0, 1.04);
        return;
    }
    const bool isLogOdds = lab_.plot() == LabPlot::Score && source.scores[source.activeScore].isLogOdds;
    axis->setTicker(QSharedPointer<QCPAxisTicker>(isLogOdds ? new ProbabilityTicker : new QCPAxisTicker));
    axis->ticker()->setTickCount(4);
    std::vector<double> values;
    for (std::size_t model = 0; model < traced.values.readings.size(); ++model) {
        const auto include = [&](std::optional<double> value) {
            if (value && axisOf(model) == axis) {
                values.push_back(*value);
            }
        };
        std::ranges::for_each(traced.values.readings[model],
                              [&](const LabReading& reading) { include(valueOf(reading)); });
        include(lab_.plot() == LabPlot::Score
                    ? lab_.models().thresholdOf(model, *traced.question.models[model])
                    : std::nullopt);
    }
    if (!values.empty()) {
        const auto [low, high] = std::ranges::minmax(values);
        const double margin = std::max(0.08 * (high - low), 1e-3 * std::abs(high) + 1e-9);
        axis->setRange(low - margin, high + margin);
    }
}

void TracePlot::drawMarks(QPainter& painter) {
    const LabRunner::Trace* traced = trace();
    if (traced == nullptr || !valueOf(traced->values.readings.front().front())) {
        const bool hasFailed = lab_.runner().hasFinalTrace() && traced == nullptr;
        painter.setPen(colours().muted);
        painter.drawText(area(), Qt::AlignCenter | Qt::TextWordWrap,
                         hasFailed           ? shown(lab_.runner().trace().failure)
                         : traced == nullptr ? "Tracing…"
                                             : "This model and score give no such value for one image.");
        return;
    }
    const double position = lab_.scene().edits[lab_.traced()];
    painter.setPen(QPen(colours().muted, 1));
    painter.drawLine(
        QLineF(xAxis->coordToPixel(position), area().top(), xAxis->coordToPixel(position), area().bottom()));
    for (std::size_t model = 0; model < traced->values.readings.size(); ++model) {
        painter.setOpacity(lab_.runner().hasFinalTrace() ? 1 : 0.4);
        drawClasses(painter, *traced, model);
        drawLine(painter, *traced, model);
        painter.setOpacity(1);
        const LabReading* reading = lab_.reading(model);
        if (const auto value =
                reading != nullptr && lab_.runner().hasFinalTrace() ? valueOf(*reading) : std::nullopt) {
            painter.setPen(QPen(colours().surface, 1.5));
            painter.setBrush(modelColour(model));
            painter.drawEllipse(
                pointOf(model, lab_.runner().answer().question.scene.edits[lab_.traced()], *value),
                bandHeight() / 3.2, bandHeight() / 3.2);
        }
    }
}

void TracePlot::drawLine(QPainter& painter, const LabRunner::Trace& traced, std::size_t model) const {
    const Snapshot& source = *traced.question.models[model];
    const std::vector<LabReading>& readings = traced.values.readings[model];
    const auto threshold = lab_.models().thresholdOf(model, source);
    if (threshold && lab_.plot() == LabPlot::Score) {
        const double y = std::clamp(axisOf(model)->coordToPixel(*threshold), area().top(), area().bottom());
        painter.setPen(QPen(modelColour(model), 1, Qt::DashLine));
        painter.drawLine(QLineF(area().left(), y, area().right(), y));
        painter.drawText(QRectF(area().left() + 4, y - bandHeight(), area().width() - 8, bandHeight()),
                         Qt::AlignVCenter | (model == 0 ? Qt::AlignLeft : Qt::AlignRight), "threshold");
    }
    // Each stretch of one verdict is a single line, so that its dots are evenly spaced.
    QPolygonF stretch;
    for (std::size_t index = 0; index < readings.size() && valueOf(readings[index]); ++index) {
        const auto pointAt = [&](std::size_t at) {
            return pointOf(model, traced.values.positions[at], *valueOf(readings[at]));
        };
        const Verdict verdict = lab_.verdictOf(model, source, readings[index]);
        const bool isLast = index + 1 == readings.size();
        stretch << pointAt(index);
        if (isLast || lab_.verdictOf(model, source, readings[index + 1]) != verdict) {
            stretch << (pointAt(index) + pointAt(isLast ? index : index + 1)) / 2;
            painter.setPen(QPen(modelColour(model), bandHeight() / 7.5,
                                verdict == Verdict::Flagged ? Qt::DotLine : Qt::SolidLine, Qt::RoundCap,
                                Qt::RoundJoin));
            painter.drawPolyline(stretch);
            stretch = {stretch.back()};
        }
    }
}

void TracePlot::drawClasses(QPainter& painter, const LabRunner::Trace& traced, std::size_t model) const {
    const Snapshot& source = *traced.question.models[model];
    const std::vector<int>& positions = traced.values.positions;
    const auto saidAt = [&](std::size_t index) {
        const LabReading& reading = traced.values.readings[model][index];
        return std::pair(answerText(source, reading), lab_.verdictOf(model, source, reading));
    };
    const double top = 4.0 + static_cast<double>(model) * bandHeight();
    painter.setPen(Qt::NoPen);
    painter.setBrush(modelColour(model));
    painter.drawEllipse(QPointF(area().left() - 10, top + bandHeight() / 2.0 - 1), 4, 4);
    double left = area().left();
    for (std::size_t index = 0; index < positions.size(); ++index) {
        const std::size_t next = std::min(index + 1, positions.size() - 1);
        const auto [name, verdict] = saidAt(index);
        if (next != index && saidAt(next) == saidAt(index)) {
            continue;
        }
        const double right = xAxis->coordToPixel((positions[index] + positions[next]) / 2.0);
        const QRectF box(left, top, right - left - 1, bandHeight() - 2);
        const bool isFlagged = verdict == Verdict::Flagged;
        painter.fillRect(box, isFlagged ? faded(colours().flagged, 0.18F) : colours().hover);
        const QString text = isFlagged ? "▲ " + name : name;
        painter.setPen(isFlagged ? colours().flagged : colours().text);
        // A name cut down to a letter or two says nothing.
        if (box.width() >=
            std::min<double>(painter.fontMetrics().horizontalAdvance(text), 5 * bandHeight())) {
            painter.drawText(box, Qt::AlignCenter,
                             painter.fontMetrics().elidedText(text, Qt::ElideRight, qCeil(box.width()) + 1));
        } else if (isFlagged && box.width() > bandHeight()) {
            painter.drawText(box, Qt::AlignCenter, "▲");
        }
        left = right;
    }
}

void TracePlot::moveTo(double position) {
    const KnobInfo& knob = infoOf(lab_.traced());
    lab_.move(knob.knob, std::clamp(qRound(position), knob.least, knob.most));
}

void TracePlot::follow(const Gesture& gesture) {
    moveTo(xAxis->pixelToCoord(gesture.end.x()));
}

void TracePlot::step(QPoint direction, Qt::KeyboardModifiers /*modifiers*/) {
    moveTo(lab_.scene().edits[lab_.traced()] +
           (direction.x() + direction.y()) * std::max(1.0, xAxis->range().size() / 40));
}

QString TracePlot::savedCaption() const {
    return Plot::savedCaption() + " · " + shown(lab_.scene().image->name());
}

} // namespace oodscope
