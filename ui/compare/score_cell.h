#pragma once

#include <QStyledItemDelegate>

namespace oodscope {

/// Paints the cells of a ScoreTableModel. An interval goes beside its figure, or under it in a tall row.
class ScoreCell : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    /// The room that a figure and its interval take.
    static QSize sizeInOneLine(const QFontMetrics& metrics);
    static QSize sizeInTwoLines(const QFontMetrics& metrics);

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
};

} // namespace oodscope
