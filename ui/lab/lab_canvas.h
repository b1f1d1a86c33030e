#pragma once

#include "core/lab_edits.h"

#include <QImage>
#include <QWidget>

#include <functional>

namespace oodscope {

/// Shows what the model is given, under its saliency. As a pad it shows the drawing, with that in a corner.
class LabCanvas : public QWidget {
public:
    explicit LabCanvas(std::function<void(const QImage&)> drawn);

    void setImage(QImage image);
    const QImage& image() const { return image_; }
    /// Null for none.
    void setSaliency(const HeatMap* saliency);
    bool showsSaliency() const { return !overlay_.isNull(); }

    void setDrawing(bool isDrawing);
    void wipe();

    QSize minimumSizeHint() const override { return {96, 96}; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QRect square() const;
    QPointF onPad(QPointF position) const;
    void drawInput(QPainter& painter, const QRect& box) const;
    void strokeTo(QPointF point, bool erases);

    std::function<void(const QImage&)> drawn_;
    QImage image_;
    QImage overlay_;
    QImage pad_;
    bool isDrawing_ = false;
    QPointF pen_; ///< In the pad's pixels.
};

} // namespace oodscope
