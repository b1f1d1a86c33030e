#include "ui/compare/pool_fit_plot.h"

#include "core/error.h"
#include "pipeline/pool_fit.h"
#include "ui/common/wording.h"
#include "ui/compare/figures.h"
#include "ui/theme/theme.h"

namespace oodscope {
namespace {

PoolFitPlot::Dots dotsOf(const std::vector<PoolPoint>& points) {
    std::map<SetId, std::vector<ScatterRequest::Dot>> bySet;
    for (const PoolPoint& point : points) {
        bySet[point.image.set].push_back({point.image.index, point.base, point.fitted});
    }
    PoolFitPlot::Dots dots;
    for (auto& [set, own] : bySet) {
        dots[set] = std::make_shared<const std::vector<ScatterRequest::Dot>>(std::move(own));
    }
    return dots;
}

} // namespace

std::size_t pooledScoreToShow(const Snapshot& snapshot) {
    const std::vector<ScoreInfo>& scores = snapshot.scores;
    return scores[snapshot.chosenScore].kind == ScoreKind::Pooled
               ? snapshot.chosenScore
               : std::ranges::find(scores, ScoreKind::Pooled, &ScoreInfo::kind) - scores.begin();
}

PoolFitPlot::PoolFitPlot(SharedState& state, std::function<void(ImageRef)> inspect)
    : Plot(state, "poolFit", "Base score against its linear fit",
           "A dot for each image of the pool. The fit gains where it moves outliers under the dashed line, "
           "and "
           "loses where it lifts them. Click a dot to inspect its image."),
      fitting_([this](Dots dots) {
          dots_ = std::move(dots);
          invalidate();
      }),
      drawing_([this](ScatterRaster raster) { showRaster(std::move(raster)); }),
      picking_([&state, inspect = std::move(inspect)](std::optional<ImageRef> image) {
          if (image && state.snapshot()->find(image->set) != nullptr) {
              inspect(*image);
          }
      }) {
    // A fixed margin gives the raster its size before the tick labels are known.
    axisRect()->setAutoMargins(QCP::msBottom | QCP::msTop | QCP::msRight);
    axisRect()->setMargins({3 * fontMetrics().height() + 4, 0, 0, 0});
    xAxis->ticker()->setTickCount(4);
    yAxis->ticker()->setTickCount(4);
}

std::size_t PoolFitPlot::dotCount() const {
    std::size_t count = 0;
    for (const ScatterRequest::Layer& layer : request().layers) {
        count += layer.dots->size();
    }
    return count;
}

void PoolFitPlot::rebuild() {
    fitIfChanged();
    const ScoreInfo& base = snapshot().scores[rtlBaseOf(snapshot())];
    xAxis->setLabel("Base: " + shown(base.title) + (base.isLogOdds ? ", as log-odds" : ""));
    yAxis->setLabel("Fit: " + shown(snapshot().scores[pool_.score].title));
    if (dots_.empty()) {
        return;
    }
    replot(); // Lays out the axes, which leave the raster its size.
    if (isBeingSaved()) {
        showRaster(drawScatter(request()));
    } else {
        drawing_.refresh([wanted = request()] { return drawScatter(wanted); });
    }
}

void PoolFitPlot::fitIfChanged() {
    const SetView* partner = state().outlierSet();
    const std::size_t score = pooledScoreToShow(snapshot());
    const ScoreInfo& info = snapshot().scores[score];
    const Pool pool{score, info.scale,
                    partner != nullptr && info.isReady ? std::optional(partner->id) : std::nullopt};
    if (std::exchange(pool_, pool) == pool) {
        return;
    }
    dots_.clear();
    raster_.image = {};
    drawing_.abandon();
    std::exchange(stop_, {}).request_stop();
    fitting_.supersede([source = state().snapshot(), pool, stop = stop_.get_token()] {
        try {
            return pool.partner ? dotsOf(poolFit(*source, pool.score, *pool.partner, stop)) : Dots();
        } catch (const Cancelled&) {
            return Dots();
        }
    });
}

ScatterRequest PoolFitPlot::request() const {
    ScatterRequest wanted{state().snapshot(), {}, axisRect()->size(), pixelRatio()};
    for (const auto& [set, dots] : dots_) {
        if (snapshot().find(set) != nullptr) {
            wanted.layers.push_back({.set = set, .colour = state().colourOf(set), .dots = dots});
        }
    }
    // The largest first, so that it hides none of the others.
    std::ranges::stable_sort(wanted.layers, std::greater(),
                             [](const auto& layer) { return layer.dots->size(); });
    return wanted;
}

void PoolFitPlot::showRaster(ScatterRaster raster) {
    raster_ = std::move(raster);
    xAxis->setRange(raster_.h.low, raster_.h.high);
    yAxis->setRange(raster_.g.low, raster_.g.high);
    replot();
}

void PoolFitPlot::drawData(QPainter& painter) {
    painter.drawImage(area(), raster_.image);
    const double low = std::max(xAxis->range().lower, yAxis->range().lower);
    const double high = std::min(xAxis->range().upper, yAxis->range().upper);
    if (low < high) {
        painter.setPen(QPen(colours().muted, 1, Qt::DashLine));
        painter.drawLine(pixelOf(low, low), pixelOf(high, high));
    }
}

void PoolFitPlot::drawMarks(QPainter& painter) {
    if (fitting_.isBusy()) {
        painter.setPen(colours().muted);
        painter.drawText(area(), Qt::AlignCenter, "Fitting…");
    }
    QPointF corner = area().topLeft() + QPointF(4, 2);
    for (const ScatterRequest::Layer& layer : request().layers) {
        const QString name = painter.fontMetrics().elidedText(
            shown(snapshot().find(layer.set)->name), Qt::ElideMiddle, static_cast<int>(area().width() * 0.6));
        const QRectF tag =
            drawTag(painter, corner + QPointF(10, 0), name, colours().text, faded(colours().surface, 0.8F));
        painter.setPen(Qt::NoPen);
        painter.setBrush(layer.colour);
        painter.drawEllipse(QPointF(corner.x() + 5, tag.center().y()), 4, 4);
        corner.ry() += tag.height() - 2;
    }
}

void PoolFitPlot::follow(const Gesture& gesture) {
    if (gesture.finished) {
        picking_.supersede([wanted = request(), raster = raster_, position = gesture.end - area().topLeft()] {
            return nearestDot(wanted, raster, position);
        });
    }
}

} // namespace oodscope
