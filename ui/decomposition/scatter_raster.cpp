#include "ui/decomposition/scatter_raster.h"

#include <QPainter>

#include <cmath>

namespace oodscope {
namespace {

/// Beyond this, dots are single marks written straight into the pixels, which is many times faster.
constexpr std::size_t mostRoundDots = 30'000;

template <typename Visit>
void forEachDot(const ScatterRequest& request, const ScatterRequest::Layer& layer, const Visit& visit) {
    if (layer.dots) {
        for (const ScatterRequest::Dot& dot : *layer.dots) {
            if (!request.part || request.part->contains(dot.x, dot.y)) {
                visit(dot.index, dot.x, dot.y);
            }
        }
        return;
    }
    const SetView& set = *request.snapshot->find(layer.set);
    const SetColumns& columns = *set.columns;
    for (std::uint32_t index = 0; index < columns.state.size(); ++index) {
        if (set.isScored(index) && std::isfinite(columns.h[index]) && std::isfinite(columns.g[index])) {
            visit(index, columns.h[index], columns.g[index]);
        }
    }
}

Interval withMargin(Interval extent) {
    if (extent.low > extent.high) {
        return {0, 1};
    }
    const double margin = extent.high > extent.low ? 0.03 * (extent.high - extent.low) : 0.5;
    return {extent.low - margin, extent.high + margin};
}

void blendSquare(QImage& image, QPoint corner, int side, QRgb premultiplied) {
    const QRect square = QRect(corner, QSize(side, side)) & image.rect();
    const int rest = 255 - qAlpha(premultiplied);
    for (int y = square.top(); y <= square.bottom(); ++y) {
        auto* line = reinterpret_cast<QRgb*>(image.scanLine(y));
        for (int x = square.left(); x <= square.right(); ++x) {
            const QRgb under = line[x];
            line[x] = premultiplied + qRgba(qRed(under) * rest / 255, qGreen(under) * rest / 255,
                                            qBlue(under) * rest / 255, qAlpha(under) * rest / 255);
        }
    }
}

} // namespace

QPointF ScatterRaster::place(double hValue, double gValue, QSizeF box) const {
    return {box.width() * (hValue - h.low) / (h.high - h.low),
            box.height() * (g.high - gValue) / (g.high - g.low)};
}

ScatterRaster drawScatter(const ScatterRequest& request) {
    const Interval nothing{std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest()};
    Interval hs = nothing;
    Interval gs = nothing;
    std::size_t dots = 0;
    for (const auto& layer : request.layers) {
        forEachDot(request, layer, [&](std::uint32_t, double h, double g) {
            hs = {std::min(hs.low, h), std::max(hs.high, h)};
            gs = {std::min(gs.low, g), std::max(gs.high, g)};
            ++dots;
        });
    }

    const QSize pixels = request.size.expandedTo({1, 1}) * request.pixelRatio;
    ScatterRaster raster{QImage(pixels, QImage::Format_ARGB32_Premultiplied), withMargin(hs), withMargin(gs)};
    if (const std::optional<QRectF>& part = request.part) {
        raster.h = {part->left(), part->right()};
        raster.g = {part->top(), part->bottom()};
    }
    raster.image.fill(Qt::transparent);
    const bool crowded = dots > 5'000;
    for (const auto& layer : request.layers) {
        QColor colour = layer.colour;
        colour.setAlphaF(layer.setAside ? 0.08F : crowded ? 0.45F : 0.65F);
        if (dots > mostRoundDots) {
            const QRgb ink = qPremultiply(colour.rgba());
            const int side = qRound(1.5 * request.pixelRatio);
            forEachDot(request, layer, [&](std::uint32_t, double h, double g) {
                blendSquare(raster.image, raster.place(h, g, pixels).toPoint(), side, ink);
            });
        } else {
            QPainter painter(&raster.image);
            painter.setRenderHint(QPainter::Antialiasing);
            painter.setPen(Qt::NoPen);
            painter.setBrush(colour);
            const double radius = (crowded ? 1.5 : 2.3) * request.pixelRatio;
            forEachDot(request, layer, [&](std::uint32_t, double h, double g) {
                painter.drawEllipse(raster.place(h, g, pixels), radius, radius);
            });
        }
    }
    return raster;
}

std::optional<ImageRef> nearestDot(const ScatterRequest& request, const ScatterRaster& raster,
                                   QPointF position) {
    std::optional<ImageRef> nearest;
    double least = 10 * 10;
    for (const auto& layer : request.layers) {
        if (layer.setAside) {
            continue;
        }
        forEachDot(request, layer, [&](std::uint32_t index, double h, double g) {
            const QPointF offset = raster.place(h, g, request.size) - position;
            if (const double squared = QPointF::dotProduct(offset, offset); squared < least) {
                least = squared;
                nearest = ImageRef{layer.set, index};
            }
        });
    }
    return nearest;
}

} // namespace oodscope
