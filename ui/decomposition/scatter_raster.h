#pragma once

#include "pipeline/selection.h"

#include <QColor>
#include <QImage>

#include <vector>

// h against g as a picture. These pass over every image, so call them off the interface thread.
namespace oodscope {

struct ScatterRequest {
    struct Dot {
        std::uint32_t index = 0;
        double x = 0;
        double y = 0;
    };
    struct Layer {
        SetId set;
        QColor colour;
        bool setAside = false;                        ///< Drawn faintly, and never picked.
        std::shared_ptr<const std::vector<Dot>> dots; ///< In place of the set's h and g.
    };

    SnapshotPtr snapshot;
    std::vector<Layer> layers;
    QSize size;
    qreal pixelRatio = 1;
    std::optional<QRectF> part; ///< Of layers that bring their dots, in those units. None is the whole.
};

struct ScatterRaster {
    QImage image;
    Interval h{0, 1}; ///< From left to right.
    Interval g{0, 1}; ///< From bottom to top.

    /// Where a point lies in a box of this size that shows the whole raster.
    QPointF place(double hValue, double gValue, QSizeF box) const;
};

ScatterRaster drawScatter(const ScatterRequest& request);

/// The image whose dot is nearest to `position`, if one is within reach of a click.
std::optional<ImageRef> nearestDot(const ScatterRequest& request, const ScatterRaster& raster,
                                   QPointF position);

} // namespace oodscope
