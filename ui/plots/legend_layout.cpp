#include "ui/plots/legend_layout.h"

#include "ui/common/look.h"
#include "ui/theme/theme.h"

#include <QPainter>

namespace oodscope {
namespace {

int indentOf(const LegendEntry& entry) {
    return entry.line == Qt::NoPen ? 15 : 24;
}

} // namespace

int LegendLayout::lineHeight() {
    return QFontMetrics(captionFont()).height() + 2;
}

LegendLayout::LegendLayout(std::vector<LegendEntry> entries, int width, int widestName)
    : entries_(std::move(entries)) {
    const QFontMetrics metrics(captionFont());
    QPoint next;
    for (LegendEntry& entry : entries_) {
        entry.name = metrics.elidedText(entry.name, Qt::ElideMiddle, widestName);
        const QSize size(indentOf(entry) + metrics.horizontalAdvance(entry.name) + 1, lineHeight());
        if (next.x() > 0 && next.x() + size.width() > width) {
            next = {0, next.y() + size.height()};
        }
        places_.emplace_back(next, size);
        next.rx() += size.width() + 10;
    }
}

void LegendLayout::draw(QPainter& painter) const {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(captionFont());
    for (std::size_t index = 0; index < entries_.size(); ++index) {
        const LegendEntry& entry = entries_[index];
        const QRectF place = places_[index];
        const QPointF start(place.left() + 1, place.center().y());
        painter.setPen(QPen(entry.colour, 2, entry.line, Qt::FlatCap));
        painter.setBrush(entry.colour);
        if (entry.line == Qt::NoPen) {
            painter.drawEllipse(start + QPointF(5, 0), 5, 5);
        } else {
            painter.drawLine(start, start + QPointF(19, 0));
        }
        painter.setPen(colours().muted);
        painter.drawText(place.adjusted(indentOf(entry), 0, 0, 0),
                         Qt::AlignVCenter | Qt::TextSingleLine | Qt::TextDontClip, entry.name);
    }
}

} // namespace oodscope
