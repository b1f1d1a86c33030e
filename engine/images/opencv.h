#pragma once

#include "core/picture.h"

#include <opencv2/core/mat.hpp>

namespace oodscope::images {

/// Call before OpenCV does any work. It stops its log, and its threads: our callers already fill the cores.
void prepareOpenCv();

Picture blankPicture(PixelSize size);

/// Shares the picture's pixels.
cv::Mat matOf(Picture& picture);

} // namespace oodscope::images
