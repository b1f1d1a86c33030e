#pragma once

#include "core/picture.h"

#include <QImage>

class QPainter;

namespace oodscope {

QImage toImage(const Picture& picture);
/// Over white, like a file with transparency.
Picture toPicture(const QImage& image);

/// Centres the image in `box`. A small one is enlarged with hard pixel edges, so that it stays crisp.
void drawFitted(QPainter& painter, const QRect& box, const QImage& image);

} // namespace oodscope
