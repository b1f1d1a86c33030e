#pragma once

#include "ui/boxes/box_state.h"
#include "ui/browser/thumbnail_cache.h"

#include <QWidget>

namespace oodscope {

/// The image that is looked at, with its boxes. A click or the arrow keys choose one.
class BoxCanvas : public QWidget {
public:
    BoxCanvas(BoxState& state, const QString& objectName);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool event(QEvent* event) override;

private:
    /// From the image's pixels to this widget's.
    QTransform placement() const;
    /// The smallest one there.
    const BoxEntry* entryAt(QPointF position) const;
    void drawTags(QPainter& painter) const;

    BoxState& state_;
    ThumbnailCache photos_;
};

inline QRectF rectOf(const Box& box) {
    return {box.x, box.y, box.width, box.height};
}

/// Null until it is decoded, and when there is no file or its size is not known.
QImage photoOf(ThumbnailCache& photos, const BoxStudy& study, const BoxImage& image);

} // namespace oodscope
