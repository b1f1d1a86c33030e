#include "ui/inspector/picture_view.h"

#include "ui/common/pictures.h"
#include "ui/common/widgets.h"
#include "ui/theme/theme.h"

#include <QPainter>

namespace oodscope {

PictureView::PictureView(const QString& objectName, const QString& caption, const QString& explanation) {
    introduce(this, objectName, caption, explanation);
}

void PictureView::setImage(QImage image) {
    image_ = std::move(image);
    update();
}

int PictureView::heightForWidth(int width) const {
    return width + QFontMetrics(captionFont()).height() + 2;
}

void PictureView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QRect box(0, 0, width(), width());
    painter.fillRect(box, colours().hover);
    drawFitted(painter, box, image_);
    painter.setFont(captionFont());
    painter.setPen(colours().muted);
    painter.drawText(rect().adjusted(0, width() + 2, 0, 0), Qt::AlignHCenter, accessibleName());
}

} // namespace oodscope
