#include "ui/decomposition/scatter_plot.h"

#include "ui/common/wording.h"
#include "ui/state/readings.h"
#include "ui/theme/theme.h"

namespace oodscope {

ScatterPlot::ScatterPlot(SharedState& state)
    : Plot(
          state, "scatter", "h against g",
          "A dot for each image. Click one to inspect it, or drag a rectangle to see the images in it. Arrow "
          "keys move the rectangle."),
      drawing_([this](ScatterRaster raster) { showRaster(std::move(raster)); }),
      picking_([&state](std::optional<ImageRef> image) {
          if (image && state.snapshot()->find(image->set) != nullptr) {
              state.select(image);
          }
      }) {
    // A fixed margin gives the raster its size before the tick labels are known.
    axisRect()->setAutoMargins(QCP::msBottom | QCP::msTop | QCP::msRight);
    axisRect()->setMargins({4 * fontMetrics().height() + 4, 0, 0, 0});
    yAxis->ticker()->setTickCount(4);
}

ScatterRequest ScatterPlot::request() const {
    ScatterRequest wanted{state().snapshot(), {}, axisRect()->size(), pixelRatio()};
    auto sets = plottedSets(snapshot(), state().filter());
    // The largest first, so that it hides none of the others.
    std::ranges::stable_sort(sets, std::greater(), [](const SetView* set) { return set->images->size(); });
    for (const SetView* set : sets) {
        wanted.layers.push_back(
            {set->id, state().colourOf(set->id), state().filter().set.value_or(set->id) != set->id});
    }
    std::ranges::stable_partition(wanted.layers, &ScatterRequest::Layer::setAside);
    return wanted;
}

void ScatterPlot::rebuild() {
    xAxis->setLabel(factorName(snapshot(), "h") + " of the predicted class");
    yAxis->setLabel(factorName(snapshot(), "g"));
    replot(); // Lays out the axes, which leave the raster its size.
    if (isBeingSaved()) {
        showRaster(drawScatter(request()));
    } else {
        drawing_.refresh([wanted = request()] { return drawScatter(wanted); });
    }
}

void ScatterPlot::showRaster(ScatterRaster raster) {
    raster_ = std::move(raster);
    xAxis->setRange(raster_.h.low, raster_.h.high);
    yAxis->setRange(raster_.g.low, raster_.g.high);
    replot();
}

void ScatterPlot::drawData(QPainter& painter) {
    painter.drawImage(area(), raster_.image);
}

void ScatterPlot::drawMarks(QPainter& painter) {
    const ImageFilter& filter = state().filter();
    if (brush_) {
        drawPick(painter, *brush_ & area());
    } else if (filter.h && filter.g) {
        drawPick(painter, boxOf(*filter.h, *filter.g));
    }
    const auto image = state().selection();
    if (!image || !hasDecomposition(snapshot()) || !activeScoreOf(snapshot(), *image)) {
        return;
    }
    const SetColumns& columns = *snapshot().find(image->set)->columns;
    const QPointF dot = pixelOf(columns.h[image->index], columns.g[image->index]);
    if (area().contains(dot)) {
        painter.setPen(QPen(colours().text, 2));
        painter.setBrush(state().colourOf(image->set));
        painter.drawEllipse(dot, 5, 5);
    }
}

void ScatterPlot::follow(const Gesture& gesture) {
    if (gesture.isDrag) {
        brush_ = QRectF(gesture.start, gesture.end).normalized();
        if (gesture.finished) {
            pick(*std::exchange(brush_, std::nullopt));
        }
        redrawMarks();
    } else if (gesture.finished) {
        picking_.supersede([wanted = request(), raster = raster_, position = gesture.end - area().topLeft()] {
            return nearestDot(wanted, raster, position);
        });
    }
}

void ScatterPlot::step(QPoint direction, Qt::KeyboardModifiers /*modifiers*/) {
    const ImageFilter& filter = state().filter();
    QRectF box({}, area().size() / 5);
    box.moveCenter(area().center());
    if (filter.h && filter.g) {
        box = boxOf(*filter.h, *filter.g);
        box.translate(direction.x() * box.width() / 2, -direction.y() * box.height() / 2);
        box.moveLeft(std::max(area().left(), std::min(box.left(), area().right() - box.width())));
        box.moveTop(std::max(area().top(), std::min(box.top(), area().bottom() - box.height())));
    }
    pick(box);
}

void ScatterPlot::pick(const QRectF& box) {
    ImageFilter filter = state().filterWithoutPick();
    filter.h = intervalBetween(*xAxis, box.left(), box.right());
    filter.g = intervalBetween(*yAxis, box.top(), box.bottom());
    state().setFilter(filter);
}

} // namespace oodscope
