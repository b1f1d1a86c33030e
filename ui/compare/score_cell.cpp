#include "ui/compare/score_cell.h"

#include "ui/common/look.h"
#include "ui/compare/score_table_model.h"
#include "ui/theme/theme.h"

#include <QPainter>

namespace oodscope {
namespace {

constexpr int gap = 5;

int valueWidth(const QFontMetrics& metrics) {
    return metrics.horizontalAdvance("100.0") + 2 * gap;
}

int intervalWidth() {
    return QFontMetrics(captionFont()).horizontalAdvance("88.8–88.8");
}

void drawCheck(QPainter& painter, const QRect& cell, const QVariant& colour) {
    QRectF box(0, 0, 11, 11);
    box.moveCenter(QRectF(cell).center());
    painter.setPen(colour.isValid() ? colour.value<QColor>() : faded(colours().muted, 0.6F));
    painter.setBrush(colour.isValid() ? QBrush(colour.value<QColor>()) : QBrush());
    painter.drawRoundedRect(box, 3, 3);
}

void drawGain(QPainter& painter, QPointF centre, double gain) {
    constexpr double leastShown = 0.0005;
    if (std::abs(gain) >= leastShown) {
        const double tip = gain > 0 ? -3 : 3;
        painter.setPen(Qt::NoPen);
        painter.setBrush(gain > 0 ? colours().accepted : colours().flagged);
        painter.drawPolygon(
            QPolygonF{centre + QPointF(0, tip), centre + QPointF(-3.5, -tip), centre + QPointF(3.5, -tip)});
    }
}

void drawFigure(QPainter& painter, const QStyleOptionViewItem& option, const QModelIndex& index) {
    const QString text = index.data().toString();
    const QString interval = index.data(ScoreTableModel::IntervalRole).toString();
    const QFontMetrics& metrics = option.fontMetrics;
    const bool stacked = option.rect.height() >= ScoreCell::sizeInTwoLines(metrics).height() - 1;
    QRect value(0, 0, valueWidth(metrics), metrics.height());
    value.moveCenter(option.rect.center());
    QRect remark = value;
    if (stacked && !interval.isEmpty()) {
        value.translate(-gap, -metrics.height() / 2 + 1);
        remark = option.rect.adjusted(0, option.rect.height() / 2, 0, -2);
    } else if (!interval.isEmpty()) {
        value.translate(-(intervalWidth() + gap) / 2 - 2, 0);
        remark = QRect(value.right() + gap + 1, value.top(), intervalWidth() + gap, value.height());
    } else {
        value.translate(-gap, 0);
    }
    painter.drawText(value, Qt::AlignRight | Qt::AlignVCenter, text);
    drawGain(
        painter,
        {value.right() - painter.fontMetrics().horizontalAdvance(text) - 5.0, QRectF(value).center().y()},
        index.data(ScoreTableModel::GainRole).toDouble());
    painter.setFont(captionFont());
    painter.setPen(colours().muted);
    painter.drawText(remark, Qt::AlignVCenter | (stacked ? Qt::AlignHCenter : Qt::AlignLeft), interval);
}

} // namespace

QSize ScoreCell::sizeInOneLine(const QFontMetrics& metrics) {
    return {valueWidth(metrics) + gap + intervalWidth() + 2, metrics.height() + 6};
}

QSize ScoreCell::sizeInTwoLines(const QFontMetrics& metrics) {
    return {intervalWidth() + 2 * gap, 2 * metrics.height() + 4};
}

void ScoreCell::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const auto is = [&](ScoreTableModel::ExtraRole role) { return index.data(role).toBool(); };
    const auto& model = static_cast<const ScoreTableModel&>(*index.model());
    const bool isFigure = index.column() >= ScoreTableModel::FirstFigureColumn;
    painter->save();
    // A score's rows share one stripe.
    const bool paired = index.row() > 0 && model.rowCount() > 1 && model.rowAt(1).model == 1;
    const bool striped = (paired ? index.row() / 2 : index.row()) % 2 == 1;
    painter->fillRect(option.rect, is(ScoreTableModel::IsActiveRole) ? colours().accentGround
                                   : striped                         ? faded(colours().hover, 0.6F)
                                                                     : colours().surface);
    if (option.state.testFlag(QStyle::State_HasFocus)) {
        painter->fillRect(option.rect.adjusted(0, option.rect.height() - 2, 0, 0), colours().accent);
    }
    painter->setRenderHint(QPainter::Antialiasing);
    QFont font = isFigure && is(ScoreTableModel::IsStatusRole) ? captionFont() : option.font;
    font.setBold(is(isFigure ? ScoreTableModel::IsBestRole : ScoreTableModel::IsActiveRole));
    painter->setFont(font);
    painter->setPen(is(ScoreTableModel::IsFaintRole) ? colours().muted : colours().text);
    if (index.data(Qt::CheckStateRole).isValid()) {
        drawCheck(*painter, option.rect, index.data(Qt::DecorationRole));
    } else if (isFigure && !is(ScoreTableModel::IsStatusRole)) {
        drawFigure(*painter, option, index);
    } else {
        const QRect room = option.rect.adjusted(4, 0, 0, 0);
        painter->drawText(
            room, Qt::AlignVCenter | Qt::TextSingleLine,
            painter->fontMetrics().elidedText(index.data().toString(), Qt::ElideRight, room.width()));
    }
    painter->restore();
}

} // namespace oodscope
