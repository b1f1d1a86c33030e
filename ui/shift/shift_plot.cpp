#include "ui/shift/shift_plot.h"

#include "ui/common/wording.h"
#include "ui/lab/lab_wording.h"
#include "ui/theme/theme.h"

#include <ranges>

namespace oodscope {
namespace {

struct MeasureInfo {
    const char* key;
    const char* name;
    const char* explanation;
    std::optional<double> ShiftFigures::* figure;
    const char* besideName; ///< Of a dashed line beside it.
    std::optional<double> ShiftFigures::* beside;
};

/// In the order of ShiftMeasure.
constexpr std::array<MeasureInfo, 4> measures{{
    {"accuracy", "Accuracy",
     "The share of the corrupted images or their boxes that the model gets right, and of those that the "
     "threshold accepts.",
     &ShiftFigures::accuracy, "among accepted", &ShiftFigures::acceptedAccuracy},
    {"ece", "ECE",
     "The mean gap between the model’s own confidence and its accuracy, over what a calibrated model would "
     "show by chance.",
     &ShiftFigures::ece, "noise floor", &ShiftFigures::eceNoiseFloor},
    {"rejected", "Rejected",
     "The share of the corrupted images that the threshold flags, beside that of each set of outliers.",
     &ShiftFigures::rejected, nullptr, nullptr},
    {"separation", "AUROC",
     "The chance that a corrupted image of a known class scores above an outlier: at 50 % the score cannot "
     "tell a changed input from a new class.",
     nullptr, nullptr, nullptr},
}};

const MeasureInfo& infoOf(ShiftMeasure measure) {
    return measures.at(static_cast<std::size_t>(measure));
}

QString titleOf(ShiftPlot::Chosen kind) {
    return kind ? corruptionText(*kind) : "Mean of all kinds";
}

} // namespace

QString shiftTitle(ShiftMeasure measure, bool ofBoxes) {
    return ofBoxes && measure == ShiftMeasure::Accuracy ? "Precision"
           : ofBoxes && measure == ShiftMeasure::Ece    ? "D-ECE"
                                                        : infoOf(measure).name;
}

std::vector<LegendEntry> shiftLegend(ShiftMeasure measure) {
    const char* name = infoOf(measure).besideName;
    return name != nullptr ? std::vector{LegendEntry{name, colours().text, Qt::DashLine}}
                           : std::vector<LegendEntry>();
}

ShiftPlot::ShiftPlot(SharedState& state, ShiftMeasure measure, std::function<void(Chosen)> choose)
    : Plot(state, QString("shift-") + infoOf(measure).key,
           QString(infoOf(measure).name) + " against severity",
           QString(infoOf(measure).explanation) +
               " Click a faint line, or use the arrow keys, to choose its kind."),
      measure_(measure), choose_(std::move(choose)) {
    const auto severities = QSharedPointer<QCPAxisTickerText>::create();
    for (int severity = 0; severity <= Corruption::highestSeverity; ++severity) {
        severities->addTick(severity, severity == 0 ? "clean" : QString::number(severity));
    }
    xAxis->setTicker(severities);
    xAxis->setRange(-0.1, Corruption::highestSeverity + 0.1);
    xAxis->setLabel("Severity");
    yAxis->setLabel(measure == ShiftMeasure::Separation ? infoOf(measure).name : "");
    yAxis->ticker()->setTickCount(4);
    if (measure != ShiftMeasure::Ece) {
        usePercentTicks(yAxis);
    }
}

void ShiftPlot::showFindings(std::shared_ptr<const ShiftFindings> findings, Chosen chosen) {
    findings_ = std::move(findings);
    setAccessibleName(shiftTitle(measure_, findings_ && findings_->mixed) + " against severity");
    chosen_ = chosen;
    invalidate();
}

std::optional<double> ShiftPlot::valueOf(const ShiftFigures& figures) const {
    if (const auto figure = infoOf(measure_).figure) {
        return figures.*figure;
    }
    const SetView* outliers = state().outlierSet();
    const auto found = outliers != nullptr ? figures.aurocs.find(outliers->id) : figures.aurocs.end();
    return found == figures.aurocs.end() ? std::nullopt : std::optional(found->second);
}

const ShiftFindings::BySeverity& ShiftPlot::rowOf(Chosen kind) const {
    return kind ? findings_->kinds.at(*kind) : findings_->mean;
}

std::vector<ShiftPlot::Chosen> ShiftPlot::lines() const {
    std::vector<Chosen> kinds{std::nullopt};
    std::ranges::copy(std::views::keys(findings_->kinds), std::back_inserter(kinds));
    return kinds;
}

QPolygonF ShiftPlot::lineOf(Chosen kind, const Reader& read) const {
    QPolygonF line;
    for (const ShiftFigures& figures : rowOf(kind)) {
        const auto value = read(figures);
        if (!value) {
            break;
        }
        line << pixelOf(static_cast<double>(line.size()), *value);
    }
    return line;
}

QString ShiftPlot::textOf(double value) const {
    return measure_ == ShiftMeasure::Ece ? fixedText(value, 4) : percentText(value);
}

void ShiftPlot::rebuild() {
    double highest = measure_ == ShiftMeasure::Ece ? 0.1 : 1;
    for (const Chosen kind : findings_ ? lines() : std::vector<Chosen>()) {
        for (const ShiftFigures& figures : rowOf(kind)) {
            highest = std::max(highest, valueOf(figures).value_or(0));
        }
    }
    yAxis->setRange(0, 1.04 * highest);
}

void ShiftPlot::drawData(QPainter& painter) {
    if (!findings_) {
        return;
    }
    const Reader own = [this](const ShiftFigures& figures) { return valueOf(figures); };
    const double unit = painter.fontMetrics().height() / 15.0;
    painter.setPen(QPen(faded(colours().muted, 0.35F), unit));
    for (const auto& [kind, row] : findings_->kinds) {
        painter.drawPolyline(lineOf(kind, own));
    }
    if (const auto beside = infoOf(measure_).beside) {
        painter.setPen(QPen(colours().text, 1.3 * unit, Qt::DashLine));
        painter.drawPolyline(
            lineOf(chosen_, [beside](const ShiftFigures& figures) { return figures.*beside; }));
    }
    drawOutliers(painter);
    const QPolygonF line = lineOf(chosen_, own);
    painter.setPen(QPen(colours().accent, 2.5 * unit));
    painter.drawPolyline(line);
    painter.setPen(QPen(colours().surface, unit));
    painter.setBrush(colours().accent);
    for (const QPointF& point : line) {
        painter.drawEllipse(point, 4 * unit, 4 * unit);
    }
    if (const auto last = valueOf(rowOf(chosen_).back())) {
        drawTag(painter, line.back() + QPointF(-52, 7) * unit, textOf(*last), colours().accent,
                faded(colours().surface, 0.85F));
    }
}

void ShiftPlot::drawOutliers(QPainter& painter) const {
    const auto drawLevel = [&](double level, const QColor& colour, const QString& name) {
        const double y = yAxis->coordToPixel(level);
        painter.setPen(QPen(colour, name.isEmpty() ? 1 : 1.6, Qt::DashLine));
        painter.drawLine(QLineF(area().left(), y, area().right(), y));
        if (!name.isEmpty()) {
            drawTag(painter, {area().left() + 4, y + 2}, name, colours().text,
                    faded(colours().surface, 0.8F));
        }
    };
    if (measure_ == ShiftMeasure::Separation) {
        drawLevel(0.5, colours().muted, "cannot tell");
    }
    const SetView* chosen = state().outlierSet();
    for (const auto& [set, rejected] : findings_->outliersRejected) {
        if (measure_ == ShiftMeasure::Rejected) {
            drawLevel(rejected, state().colourOf(set),
                      chosen != nullptr && chosen->id == set
                          ? shown(chosen->name) + ": " + percentText(rejected)
                          : QString());
        }
    }
}

std::pair<ShiftPlot::Chosen, std::size_t> ShiftPlot::nearest(QPointF position) const {
    const auto severity = static_cast<std::size_t>(
        std::clamp(qRound(xAxis->pixelToCoord(position.x())), 0, Corruption::highestSeverity));

    const auto distance = [&](Chosen kind) {
        const auto value = valueOf(rowOf(kind)[severity]);
        return value ? std::abs(yAxis->coordToPixel(*value) - position.y()) : HUGE_VAL;
    };
    return {std::ranges::min(lines(), {}, distance), severity};
}

void ShiftPlot::follow(const Gesture& gesture) {
    if (findings_ && gesture.finished) {
        const Chosen kind = nearest(gesture.end).first;
        choose_(kind == chosen_ ? std::nullopt : kind);
    }
}

void ShiftPlot::step(QPoint direction, Qt::KeyboardModifiers /*modifiers*/) {
    const int place = (chosen_ ? static_cast<int>(*chosen_) : -1) + direction.x() - direction.y();
    choose_(place < 0 ? Chosen()
                      : allCorruptionKinds.at(std::min<std::size_t>(place, allCorruptionKinds.size() - 1)));
}

QString ShiftPlot::describeAt(QPointF position) const {
    if (!findings_) {
        return {};
    }
    const auto [kind, severity] = nearest(position);
    const auto value = valueOf(rowOf(kind)[severity]);
    const QString where =
        severity == 0 ? "Clean" : titleOf(kind) + " at severity " + QString::number(severity);
    return value ? where + ": " + textOf(*value) : QString();
}

QString ShiftPlot::savedCaption() const {
    return Plot::savedCaption() + " · " + countText(findings_->images, "image") + " of " +
           shown(findings_->snapshot->find(findings_->set)->name);
}

std::vector<LegendEntry> ShiftPlot::savedLegend() const {
    std::vector<LegendEntry> entries = shiftLegend(measure_);
    entries.insert(entries.begin(), {{titleOf(chosen_), colours().accent, Qt::SolidLine},
                                     {"each kind", faded(colours().muted, 0.35F), Qt::SolidLine}});
    return entries;
}

} // namespace oodscope
