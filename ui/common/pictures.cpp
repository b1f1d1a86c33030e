#include "ui/common/pictures.h"

#include <QPainter>

namespace oodscope {

QImage toImage(const Picture& picture) {
    const auto [width, height] = picture.size;
    const qsizetype rowBytes = qsizetype{width} * Picture::channels;
    return QImage(picture.rgb.data(), width, height, rowBytes, QImage::Format_RGB888)
        .convertToFormat(QImage::Format_RGB32);
}

Picture toPicture(const QImage& image) {
    Picture picture{{image.width(), image.height()}, {}};
    picture.rgb.assign(picture.size.area() * Picture::channels, 255);
    QImage view(picture.rgb.data(), image.width(), image.height(),
                qsizetype{image.width()} * Picture::channels, QImage::Format_RGB888);
    QPainter(&view).drawImage(view.rect(), image);
    return picture;
}

void drawFitted(QPainter& painter, const QRect& box, const QImage& image) {
    if (image.isNull()) {
        return;
    }
    QRect target({}, image.size().scaled(box.size(), Qt::KeepAspectRatio).expandedTo({1, 1}));
    target.moveCenter(box.center());
    const QSize pixels = target.size() * painter.device()->devicePixelRatio();
    const bool enlarged = pixels.width() >= 2 * image.width();
    painter.drawImage(target, image.scaled(pixels, Qt::IgnoreAspectRatio,
                                           enlarged ? Qt::FastTransformation : Qt::SmoothTransformation));
}

} // namespace oodscope
