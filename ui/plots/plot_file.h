#pragma once

#include "ui/plots/legend_layout.h"

#include <cstdint>
#include <filesystem>

class QCustomPlot;

namespace oodscope {

enum class PlotFormat : std::uint8_t { Png, Pdf };

/// The pixels of a saved raster for each of the screen's: about 300 to the inch.
inline constexpr int savedPixelRatio = 3;

/// What a file needs above the plot, to be understood away from the window.
struct PlotHeading {
    QString title;
    QString caption;
    std::vector<LegendEntry> legend;
};

/// Draws the plot at its present size. The file is replaced whole or not at all.
/// Throws InputError with the system's reason.
void writePlotFile(QCustomPlot& plot, const PlotHeading& heading, PlotFormat format,
                   const std::filesystem::path& file);

} // namespace oodscope
