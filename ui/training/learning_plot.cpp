#include "ui/training/learning_plot.h"

#include "ui/common/wording.h"
#include "ui/theme/theme.h"

namespace oodscope {

LearningPlot::LearningPlot(SharedState& state, double LossAndAccuracy::* figure)
    : Plot(state, figure == &LossAndAccuracy::loss ? "lossCurves" : "accuracyCurves",
           figure == &LossAndAccuracy::loss ? "Loss" : "Accuracy",
           figure == &LossAndAccuracy::loss ? "In training it is the head’s own loss, on shifted and "
                                              "mirrored images; in validation it is cross-entropy."
                                            : "The share classified right: of the shifted and mirrored "
                                              "training images, and of those kept aside."),
      figure_(figure) {
    xAxis->setLabel("Epoch");
    const auto wholeEpochs = QSharedPointer<QCPAxisTickerFixed>::create();
    wholeEpochs->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
    xAxis->setTicker(wholeEpochs);
    // The same margin in both plots lines their epochs up.
    axisRect()->setAutoMargins(QCP::msBottom | QCP::msTop | QCP::msRight);
    axisRect()->setMargins({3 * fontMetrics().height(), 0, 0, 0});
    if (showsAccuracy()) {
        usePercentTicks(yAxis);
    }
    yAxis->ticker()->setTickCount(4);
}

void LearningPlot::showStatus(const TrainingStatus& status, const QString& caption) {
    epochs_ = std::max(status.epochs, 1);
    caption_ = caption;
    curves_.clear();
    for (const auto& [head, progress] : status.models) {
        Curve training{shown(titleOf(head)) + ", training", false, head == HeadKind::Linear};
        Curve validation{shown(titleOf(head)) + ", validation", true, head == HeadKind::Linear};
        for (double epoch = 1; const EpochReport& report : progress.epochs) {
            training.points << QPointF(epoch, report.training.*figure_);
            if (report.validation) {
                validation.points << QPointF(epoch, *report.validation.*figure_);
            }
            ++epoch;
        }
        if (const auto steps = static_cast<double>(progress.steps); steps > 0) {
            training.points << QPointF(static_cast<double>(progress.epochs.size()) +
                                           steps / status.stepsPerEpoch,
                                       progress.sums.*figure_ / steps);
        }
        curves_.insert(curves_.end(), {training, validation});
    }
    std::erase_if(curves_, [](const Curve& curve) { return curve.points.empty(); });
    invalidate();
}

QPen LearningPlot::penOf(const Curve& curve) const {
    const QColor colour = curve.isLinear ? Theme::instance().setColour(2) : colours().accent;
    return {colour, curve.isValidation ? 2 : 1.5, curve.isValidation ? Qt::SolidLine : Qt::DashLine};
}

std::vector<LegendEntry> LearningPlot::legendEntries() const {
    std::vector<LegendEntry> entries(curves_.size());
    std::ranges::transform(curves_, entries.begin(), [this](const Curve& curve) {
        return LegendEntry{curve.name, penOf(curve).color(), penOf(curve).style()};
    });
    return entries;
}

void LearningPlot::rebuild() {
    double lowest = 1;
    double highest = 0;
    for (const Curve& curve : curves_) {
        const QRectF extent = curve.points.boundingRect();
        lowest = std::min(lowest, extent.top());
        highest = std::max(highest, extent.bottom());
    }
    xAxis->setRange(0, epochs_ * 1.01);
    if (showsAccuracy()) {
        yAxis->setRange(curves_.empty() ? 0 : std::max(0.0, lowest - 0.05), 1.01);
    } else {
        yAxis->setRange(0, highest > 0 ? 1.08 * highest : 1);
    }
}

void LearningPlot::drawData(QPainter& painter) {
    constexpr int mostDots = 40;
    for (const Curve& curve : curves_) {
        QPolygonF line;
        for (const QPointF point : curve.points) {
            line << pixelOf(point.x(), point.y());
        }
        painter.setPen(penOf(curve));
        painter.drawPolyline(line);
        painter.setPen(Qt::NoPen);
        painter.setBrush(penOf(curve).color());
        for (const QPointF dot : curve.isValidation&& epochs_ <= mostDots ? line : QPolygonF{line.back()}) {
            painter.drawEllipse(dot, 2.5, 2.5);
        }
    }
}

QString LearningPlot::describeAt(QPointF position) const {
    const int epoch = qRound(xAxis->pixelToCoord(position.x()));
    QStringList lines;
    for (const Curve& curve : curves_) {
        if (epoch >= 1 && epoch <= curve.points.size()) {
            const double value = curve.points[epoch - 1].y();
            lines << curve.name + ": " + (showsAccuracy() ? percentText(value) : numberText(value));
        }
    }
    return lines.empty() ? QString() : QString("Epoch %1\n").arg(epoch) + lines.join('\n');
}

} // namespace oodscope
