#pragma once

#include "core/audit.h"
#include "ui/decomposition/scatter_raster.h"
#include "ui/plots/legend_layout.h"

#include <QPolygonF>

// The map as a picture. These pass over every image, so call them off the interface thread.
namespace oodscope {

/// In the order of the page's chooser.
enum class MapColouring : std::uint8_t { Set, Class, Score };

struct MapRequest {
    SnapshotPtr snapshot;
    std::shared_ptr<const Audit> audit; ///< It has its map.
    MapColouring colouring = MapColouring::Set;
    std::map<SetId, QColor> setColours;
    std::optional<SetId> chosenSet;
    bool isDark = false;
    QSize size;
    qreal pixelRatio = 1;
    std::optional<QRectF> part; ///< What is zoomed in on.
};

struct MapDrawing {
    ScatterRequest dots;
    ScatterRaster raster;
    std::vector<LegendEntry> legend;
    /// Coloured by class, when they are few: each one's name, and the point that it stands on.
    std::vector<std::pair<QString, QPointF>> names;
};

MapDrawing drawMap(const MapRequest& request);

/// `lasso` is in the map's own units.
PickedImages imagesInside(const MapDrawing& drawing, const QPolygonF& lasso);

} // namespace oodscope
