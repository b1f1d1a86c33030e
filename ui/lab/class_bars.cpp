#include "ui/lab/class_bars.h"

#include "ui/common/widgets.h"
#include "ui/lab/lab_wording.h"
#include "ui/theme/theme.h"

#include <QPainter>

namespace oodscope {

ClassBars::ClassBars(std::size_t model) : model_(model) {
    introduce(this, "classBars", "Class probabilities",
              "The softmax probabilities of the likeliest classes.");
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void ClassBars::setBars(std::vector<Bar> bars) {
    if (bars == bars_) {
        return;
    }
    bars_ = std::move(bars);
    QStringList spoken;
    for (const Bar& bar : bars_) {
        spoken << bar.name + ' ' + chanceText(bar.probability);
    }
    setAccessibleDescription(spoken.join(", "));
    update();
}

void ClassBars::paintEvent(QPaintEvent* /*event*/) {
    const QFontMetrics metrics = fontMetrics();
    const int rows = std::min(static_cast<int>(bars_.size()), height() / metrics.height());
    if (rows == 0) {
        return;
    }
    const double rowHeight = std::min(2.2 * metrics.height(), static_cast<double>(height()) / rows);
    // Fixed widths, or the bars would jump as the classes change places.
    const int nameWidth = std::clamp(width() / 4, 4 * metrics.height(), 12 * metrics.height());
    const int valueWidth = metrics.horizontalAdvance(chanceText(1)) + 6;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    for (int row = 0; row < rows; ++row) {
        const Bar& bar = bars_[static_cast<std::size_t>(row)];
        const QRectF line(0, row * rowHeight, width(), rowHeight);
        painter.setPen(row == 0 ? colours().text : colours().muted);
        painter.drawText(line, Qt::AlignVCenter, metrics.elidedText(bar.name, Qt::ElideRight, nameWidth - 4));
        painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, chanceText(bar.probability));
        QRectF track = line.adjusted(nameWidth, 0.2 * rowHeight, -valueWidth, -0.2 * rowHeight);
        painter.setPen(Qt::NoPen);
        painter.setBrush(colours().hover);
        painter.drawRoundedRect(track, 3, 3);
        track.setWidth(track.width() * bar.probability);
        painter.setBrush(faded(modelColour(model_), row == 0 ? 1 : 0.55F));
        painter.drawRoundedRect(track, 3, 3);
    }
}

} // namespace oodscope
