#pragma once

#include "core/findings.h"
#include "core/review.h"

// The report's plots, each a <figure> with inline SVG. Empty where there is nothing to plot.
namespace oodscope {

std::string scorePlot(const Review& review);
std::string reliabilityPlot(const SetView& set, const SetCalibration& calibration);
std::string classPlot(const Review& review);
std::string mapPlot(const Review& review);

} // namespace oodscope
