#pragma once

#include "core/lab_edits.h"

// What the lab's sliders do to a picture. The noise is the same every time, so a slider only scales it.
namespace oodscope {

/// In this order: blend, rotate, blur, contrast, corruption, noise. `partner` has the picture's size, and is
/// read only for a blend. The push comes after these, since its slopes are taken at their result.
Picture editedBeforePush(Picture picture, const Picture& partner, const LabEdits& edits);

/// Moves each byte by `levels`, uphill. Slopes of another size are stretched to fit.
Picture pushed(Picture picture, const PixelSlopes& slopes, int levels);

/// How steep the slopes are around each pixel, scaled so that the steepest hundredth is at full heat.
HeatMap saliencyOf(const PixelSlopes& slopes);

} // namespace oodscope
