#include "ui/lab/lab_canvas.h"

#include "ui/common/pictures.h"
#include "ui/common/widgets.h"

#include <QKeyEvent>
#include <QPainter>

namespace oodscope {
namespace {

constexpr int padSide = 280;
constexpr double penWidth = 26;

/// From clear through red to yellow, so that it shows on any picture.
QList<QRgb> heatColours() {
    QList<QRgb> table(256);
    for (int heat = 0; heat < table.size(); ++heat) {
        table[heat] = qRgba(255, std::max(0, 2 * heat - 280), 0, std::clamp(3 * (heat - 70) / 2, 0, 205));
    }
    return table;
}

} // namespace

LabCanvas::LabCanvas(std::function<void(const QImage&)> drawn)
    : drawn_(std::move(drawn)), pad_(padSide, padSide, QImage::Format_RGB32),
      pen_(QRectF(pad_.rect()).center()) {
    pad_.fill(Qt::black);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setDrawing(false);
}

void LabCanvas::setImage(QImage image) {
    image_ = std::move(image);
    update();
}

void LabCanvas::setSaliency(const HeatMap* saliency) {
    overlay_ = {};
    if (saliency != nullptr) {
        const auto [width, height] = saliency->size;
        QImage heat(saliency->heat.data(), width, height, width, QImage::Format_Indexed8);
        heat.setColorTable(heatColours());
        overlay_ = heat.convertToFormat(QImage::Format_ARGB32_Premultiplied);
    }
    update();
}

void LabCanvas::setDrawing(bool isDrawing) {
    isDrawing_ = isDrawing;
    introduce(this, "labCanvas", isDrawing ? "Drawing pad" : "What the model is given",
              isDrawing
                  ? "Draw with the left button and erase with the right. The arrow keys move the pen: with "
                    "Shift it draws, and with Ctrl it erases."
                  : "The image at the model’s input size, after the sliders.");
    setFocusPolicy(isDrawing ? Qt::StrongFocus : Qt::NoFocus);
    setCursor(isDrawing ? Qt::CrossCursor : Qt::ArrowCursor);
    if (isDrawing) {
        drawn_(pad_);
    }
    update();
}

void LabCanvas::wipe() {
    pad_.fill(Qt::black);
    drawn_(pad_);
    update();
}

QRect LabCanvas::square() const {
    const int side = std::min(width(), height());
    return {(width() - side) / 2, (height() - side) / 2, side, side};
}

QPointF LabCanvas::onPad(QPointF position) const {
    return (position - square().topLeft()) * padSide / square().width();
}

void LabCanvas::drawInput(QPainter& painter, const QRect& box) const {
    drawFitted(painter, box, image_);
    if (!image_.isNull() && overlay_.size() == image_.size()) {
        QRect target({}, image_.size().scaled(box.size(), Qt::KeepAspectRatio));
        target.moveCenter(box.center());
        painter.drawImage(target, overlay_);
    }
}

void LabCanvas::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    const QRect box = square();
    if (!isDrawing_) {
        drawInput(painter, rect());
        return;
    }
    painter.drawImage(box, pad_);
    QRect inset({}, box.size() / 4);
    inset.moveBottomRight(box.bottomRight() - QPoint(3, 3));
    drawInput(painter, inset);
    painter.setPen(Qt::gray);
    painter.drawRect(inset);
    if (hasFocus()) {
        const double scale = static_cast<double>(box.width()) / padSide;
        painter.setRenderHint(QPainter::Antialiasing);
        painter.drawEllipse(box.topLeft() + pen_ * scale, penWidth * scale / 2, penWidth * scale / 2);
    }
}

void LabCanvas::strokeTo(QPointF point, bool erases) {
    QPainter painter(&pad_);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(erases ? Qt::black : Qt::white, penWidth, Qt::SolidLine, Qt::RoundCap));
    painter.drawPoint(point);
    painter.drawLine(std::exchange(pen_, point), point);
    painter.end();
    drawn_(pad_);
    update();
}

void LabCanvas::mousePressEvent(QMouseEvent* event) {
    pen_ = onPad(event->position());
    mouseMoveEvent(event);
}

void LabCanvas::mouseMoveEvent(QMouseEvent* event) {
    if (isDrawing_) {
        strokeTo(onPad(event->position()), event->buttons().testFlag(Qt::RightButton));
    }
}

void LabCanvas::keyPressEvent(QKeyEvent* event) {
    const auto is = [event](Qt::Key key) { return event->key() == key ? penWidth / 2 : 0; };
    const QPointF step(is(Qt::Key_Right) - is(Qt::Key_Left), is(Qt::Key_Down) - is(Qt::Key_Up));
    if (step.isNull()) {
        QWidget::keyPressEvent(event);
        return;
    }
    const QPointF target(std::clamp<double>(pen_.x() + step.x(), 0, padSide),
                         std::clamp<double>(pen_.y() + step.y(), 0, padSide));
    if (event->modifiers().testAnyFlags(Qt::ShiftModifier | Qt::ControlModifier)) {
        strokeTo(target, event->modifiers().testFlag(Qt::ControlModifier));
    }
    pen_ = target;
    update();
}

} // namespace oodscope
