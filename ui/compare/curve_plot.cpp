#include "ui/compare/curve_plot.h"

#include "ui/common/wording.h"
#include "ui/compare/figures.h"
#include "ui/theme/theme.h"

#include <ranges>

namespace oodscope {

CurvePlot::CurvePlot(CompareState& compare, std::optional<Positives> positives)
    : Plot(compare.shared(), positives ? "prCurves" : "rocCurves",
           positives ? "Precision and recall" : "ROC curves",
           "A curve for each score whose box is filled in the table. A click on one, or an arrow key, makes "
           "its "
           "score the active one."),
      compare_(compare), positives_(positives) {
    for (QCPAxis* axis : {xAxis, yAxis}) {
        usePercentTicks(axis);
        axis->setRange(-0.02, 1.02);
    }
    connect(&compare, &CompareState::changed, this, &CurvePlot::invalidate);
}

void CurvePlot::showPositives(Positives positives) {
    positives_ = positives;
    invalidate();
}

QPolygonF CurvePlot::pointsOf(const Comparison& comparison) const {
    QPolygonF points;
    if (!positives_) {
        for (const RocPoint& point : comparison.roc) {
            points << QPointF(point.outliersAccepted, point.idKept);
        }
        return points;
    }
    double recallBefore = 0;
    for (const PrPoint& point : positives_ == Positives::Id ? comparison.prIn : comparison.prOut) {
        points << QPointF(std::exchange(recallBefore, point.recall), point.precision)
               << QPointF(point.recall, point.precision);
    }
    return points;
}

void CurvePlot::rebuild() {
    const bool findsId = positives_ == Positives::Id;
    xAxis->setLabel(!positives_ ? "Outliers accepted (FPR)"
                    : findsId   ? "ID kept (recall)"
                                : "Outliers rejected (recall)");
    yAxis->setLabel(!positives_ ? "ID kept (TPR)" : "Precision");
    yAxis->ticker()->setTickCount(height() < 200 ? 2 : 4);
    curves_.clear();
    chance_ = {};
    const SetView* set = state().outlierSet();
    for (std::size_t score = 0; score < snapshot().scores.size() && set != nullptr; ++score) {
        const auto colour = compare_.curveColour(score);
        for (std::size_t model = 0; model < compare_.modelCount() && colour; ++model) {
            const ComparisonCache& results = compare_.results(model);
            const Comparison* comparison = against(results.of(score), set->id);
            if (comparison == nullptr || !results.snapshot().scores[score].isReady) {
                continue;
            }
            const QString title = shown(snapshot().scores[score].title);
            curves_.push_back({score, compare_.modelCount() > 1 ? title + " · " + modelLetter(model) : title,
                               QPen(*colour, score == snapshot().activeScore ? 2 : 1.5,
                                    model == 0 ? Qt::SolidLine : Qt::DashLine, Qt::FlatCap),
                               pointsOf(*comparison)});
            const double floor = curves_.back().points.last().y();
            chance_ = positives_ ? QLineF(0, floor, 1, floor) : QLineF(0, 0, 1, 1);
        }
    }
    std::ranges::stable_partition(
        curves_, [this](const Curve& curve) { return curve.score == snapshot().activeScore; });
}

void CurvePlot::drawData(QPainter& painter) {
    painter.setPen(QPen(colours().border, 1, Qt::DashLine));
    painter.drawLine(pixelOf(chance_.x1(), chance_.y1()), pixelOf(chance_.x2(), chance_.y2()));
    for (const auto& curve : std::views::reverse(curves_)) {
        // A smooth, wide line is slow to draw, so steps of under a pixel or two are left out.
        QPolygonF line;
        for (const QPointF& point : curve.points) {
            const QPointF pixel = pixelOf(point.x(), point.y());
            if (line.isEmpty() || (pixel - line.last()).manhattanLength() >= 2 ||
                &point == &curve.points.constLast()) {
                line << pixel;
            }
        }
        painter.setPen(curve.pen);
        painter.drawPolyline(line);
    }
}

// The legend, in the corner that a good score leaves empty.
void CurvePlot::drawMarks(QPainter& painter) {
    constexpr int sample = 20;
    const int line = painter.fontMetrics().height();
    const auto rows =
        std::min<std::size_t>(curves_.size(), std::max(1, static_cast<int>(area().height()) / line - 1));
    int width = 0;
    for (const Curve& curve : curves_) {
        width = std::max(width, painter.fontMetrics().horizontalAdvance(curve.title));
    }
    QRectF box(0, 0, width + sample + 12, static_cast<double>(rows) * line);
    box.moveBottomRight(area().bottomRight() - QPointF(6, 6));
    if (positives_) {
        box.moveLeft(area().left() + 6);
    }
    painter.fillRect(box, faded(colours().surface, 0.8F));
    for (std::size_t row = 0; row < rows; ++row) {
        const QRectF place(box.left() + 3, box.top() + static_cast<double>(row) * line, box.width(), line);
        painter.setPen(curves_[row].pen);
        painter.drawLine(QLineF(0, 0, sample, 0).translated(place.left(), place.center().y()));
        painter.setPen(colours().text);
        painter.drawText(place.adjusted(sample + 5, 0, 0, 0), Qt::AlignVCenter, curves_[row].title);
    }
}

const CurvePlot::Curve* CurvePlot::curveAt(QPointF position) const {
    const Curve* nearest = nullptr;
    double least = 6 * 6;
    for (const Curve& curve : curves_) {
        for (qsizetype index = 1; index < curve.points.size(); ++index) {
            const QPointF from = curve.points[index - 1];
            const QPointF to = curve.points[index];
            const double squared = QCPVector2D(position).distanceSquaredToLine(
                QLineF(pixelOf(from.x(), from.y()), pixelOf(to.x(), to.y())));
            if (squared < least) {
                least = squared;
                nearest = &curve;
            }
        }
    }
    return nearest;
}

void CurvePlot::follow(const Gesture& gesture) {
    const Curve* curve = gesture.finished ? curveAt(gesture.end) : nullptr;
    if (curve != nullptr && snapshot().scores[curve->score].isReady) {
        state().session().chooseScore(snapshot().scores[curve->score].id);
    }
}

void CurvePlot::step(QPoint direction, Qt::KeyboardModifiers /*modifiers*/) {
    const std::size_t count = snapshot().scores.size();
    const std::size_t stride = direction.x() > direction.y() ? 1 : count - 1;
    for (std::size_t steps = 1; steps < count; ++steps) {
        const std::size_t score = (snapshot().activeScore + steps * stride) % count;
        if (compare_.curveColour(score) && snapshot().scores[score].isReady) {
            state().session().chooseScore(snapshot().scores[score].id);
            return;
        }
    }
}

QString CurvePlot::describeAt(QPointF position) const {
    const Curve* curve = curveAt(position);
    return curve != nullptr ? curve->title : QString();
}

Qt::CursorShape CurvePlot::cursorAt(QPointF position) const {
    return curveAt(position) != nullptr ? Qt::PointingHandCursor : Qt::ArrowCursor;
}

QString CurvePlot::savedCaption() const {
    QStringList parts;
    for (std::size_t index = 0; index < compare_.modelCount(); ++index) {
        if (const auto& model = compare_.results(index).snapshot().model) {
            parts << (compare_.modelCount() > 1 ? modelLetter(index) + ": " : QString()) + shown(model->name);
        }
    }
    if (const SetView* set = state().outlierSet()) {
        parts << "against " + shown(set->name);
    }
    return parts.join(" · ");
}

} // namespace oodscope
