#include "ui/boxes/layer_plot.h"

#include "ui/boxes/box_wording.h"
#include "ui/common/wording.h"
#include "ui/theme/theme.h"

namespace oodscope {

LayerPlot::LayerPlot(BoxState& boxes)
    : Plot(boxes.shared(), "boxLayers", "Confidence by decoder layer",
           "What each decoder layer says of the box’s class. Layers that disagree give a high uncertainty u. "
           "The "
           "dashed line is the least score."),
      boxes_(boxes) {
    usePercentTicks(yAxis);
    yAxis->setRange(0, 1.04);
    yAxis->ticker()->setTickCount(3);
    xAxis->setLabel("Decoder layer");
    connect(&boxes, &BoxState::selectionChanged, this, &LayerPlot::invalidate);
}

void LayerPlot::rebuild() {
    confidences_.clear();
    const BoxEntry* entry = boxes_.entry();
    const Snapshot* source = entry != nullptr && entry->outcome != BoxOutcome::Missed
                                 ? boxes_.study()->tables->snapshot.get()
                                 : nullptr;
    const std::optional<BoxRow> row = source != nullptr ? rowOf(*source, *boxes_.image()) : std::nullopt;
    if (!row) {
        return;
    }
    const auto ticks = QSharedPointer<QCPAxisTickerText>::create();
    for (std::size_t layer = 0; layer < source->model->layout.boxes.layers; ++layer) {
        confidences_.push_back(probabilityOf(row->logOddsAt(entry->box, layer)));
        ticks->addTick(static_cast<double>(layer), QString::number(layer + 1));
    }
    ticks->addTick(static_cast<double>(confidences_.size()), "mod.");
    confidences_.push_back(row->modulatedScore(entry->box));
    xAxis->setTicker(ticks);
    xAxis->setRange(-0.3, static_cast<double>(confidences_.size()) - 0.7);
}

void LayerPlot::drawData(QPainter& painter) {
    if (confidences_.empty()) {
        return;
    }
    QPolygonF points;
    for (const double confidence : confidences_) {
        points << pixelOf(static_cast<double>(points.size()), confidence);
    }
    const double cut = yAxis->coordToPixel(boxes_.settings().leastScore);
    painter.setPen(QPen(colours().muted, 1, Qt::DashLine));
    painter.drawLine(QLineF(area().left(), cut, area().right(), cut));
    const QPointF modulated = points.takeLast();
    painter.setPen(QPen(colours().caution, 1.4, Qt::DotLine));
    painter.drawLine(points.back(), modulated);
    painter.setPen(QPen(colours().caution, 1.6));
    painter.setBrush(colours().surface);
    painter.drawEllipse(modulated, 3.5, 3.5);
    painter.setPen(QPen(colours().accent, 2));
    painter.drawPolyline(points);
    painter.setBrush(colours().accent);
    for (const QPointF point : points) {
        painter.drawEllipse(point, 2.5, 2.5);
    }
}

QString LayerPlot::describeAt(QPointF position) const {
    if (confidences_.empty()) {
        return {};
    }
    const int last = static_cast<int>(confidences_.size()) - 1;
    const int place = std::clamp(qRound(xAxis->pixelToCoord(position.x())), 0, last);
    return (place == last ? "Modulated" : "Layer " + QString::number(place + 1)) + ": " +
           confidenceText(confidences_[place]);
}

QString LayerPlot::savedCaption() const {
    const BoxEntry* entry = boxes_.entry();
    return entry == nullptr ? QString()
                            : QString("%1 · %2 in %3")
                                  .arg(modelName(), classNameOf(*boxes_.study(), *entry),
                                       shown(boxes_.study()->pathOf(*boxes_.image())));
}

} // namespace oodscope
