#include "ui/browser/tile.h"

#include "ui/audit/marking.h"
#include "ui/browser/image_table_model.h"
#include "ui/common/look.h"
#include "ui/common/pictures.h"
#include "ui/state/readings.h"
#include "ui/theme/theme.h"

#include <QPainter>

namespace oodscope {
namespace {

constexpr int tilePicture = 84;
constexpr int tilePadding = 6;

void paintCaption(QPainter& painter, const QRect& line, const QString& text, const QColor& colour) {
    painter.setPen(colour);
    painter.drawText(line, Qt::AlignVCenter | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, line.width()));
}

void paintTag(QPainter& painter, const QRect& picture, Qt::Alignment edge, const QString& text,
              const QColor& ground) {
    const QString fitting = painter.fontMetrics().elidedText(text, Qt::ElideRight, picture.width() - 8);
    QRect tag(picture.topLeft(), painter.fontMetrics().size(Qt::TextSingleLine, fitting) + QSize(8, 1));
    if (edge == Qt::AlignBottom) {
        tag.moveBottom(picture.bottom());
    }
    painter.fillRect(tag, ground);
    painter.setPen(colours().onAccent);
    painter.drawText(tag, Qt::AlignCenter | Qt::TextSingleLine, fitting);
}

} // namespace

QSize tileSize() {
    const int side = tilePicture + 2 * tilePadding;
    return {side, side + 2 * QFontMetrics(captionFont()).height() + 2};
}

void paintTile(QPainter& painter, const QRect& tile, const QModelIndex& index, TileState state) {
    const Colours& scheme = colours();
    const auto textIn = [&](int column) { return index.siblingAtColumn(column).data().toString(); };
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(captionFont());

    if (state.selected || state.focused) {
        painter.setPen(QPen(scheme.accent, state.focused ? 2 : 1));
        painter.setBrush(state.selected ? QBrush(scheme.accentGround) : Qt::NoBrush);
        painter.drawRoundedRect(QRectF(tile).adjusted(1.5, 1.5, -1.5, -1.5), 5, 5);
    }

    const QRect picture(tile.left() + tilePadding, tile.top() + tilePadding, tilePicture, tilePicture);
    painter.fillRect(picture, scheme.hover);
    drawFitted(painter, picture, index.data(ImageTableModel::ThumbnailRole).value<QImage>());

    const QString mark = index.data(ImageTableModel::MarkRole).toString();
    if (mark == markText({Decision::Drop})) {
        painter.fillRect(picture, faded(scheme.surface, 0.6F));
    }

    const QStringList captions = index.data(ImageTableModel::CaptionsRole).toStringList();
    QRect line(picture.left(), picture.bottom() + 4, tilePicture, painter.fontMetrics().height());
    painter.setPen(Qt::NoPen);
    painter.setBrush(index.data(ImageTableModel::SetColourRole).value<QColor>());
    painter.drawEllipse(QRectF(line.left(), line.center().y() - 3, 8, 8));
    constexpr int indent = 12;
    paintCaption(painter, line.adjusted(indent, 0, 2, 0),
                 captions.value(0, textIn(ImageTableModel::Predicted)), scheme.text);

    line.translate(0, line.height());
    const auto verdict = static_cast<Verdict>(index.data(ImageTableModel::VerdictRole).toInt());
    const bool flagged = verdict == Verdict::Flagged;
    if (captions.isEmpty()) {
        paintCaption(painter, line, verdictText(verdict).left(1), flagged ? scheme.flagged : scheme.accepted);
    }
    paintCaption(painter, line.adjusted(indent, 0, 2, 0), captions.value(1, textIn(ImageTableModel::Score)),
                 flagged && captions.isEmpty() ? scheme.flagged : scheme.muted);
    if (flagged) {
        paintTag(painter, picture, Qt::AlignTop, "flagged", scheme.flagged);
    }
    if (!mark.isEmpty()) {
        paintTag(painter, picture, Qt::AlignBottom, mark,
                 mark == markText({Decision::Drop}) ? scheme.muted : scheme.accent);
    }
}

} // namespace oodscope
