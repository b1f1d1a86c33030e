#include "ui/browser/image_table.h"

#include "ui/browser/image_table_model.h"
#include "ui/common/pictures.h"
#include "ui/common/widgets.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

#include <array>

namespace oodscope {
namespace {

/// Puts the thumbnail before the path, and the set's colour before its name.
class MarkedCell : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
        QStyledItemDelegate::initStyleOption(option, index);
        const qreal ratio = option->widget->devicePixelRatio();
        QPixmap mark;
        if (index.column() == ImageTableModel::Set) {
            mark = swatch(index.data(ImageTableModel::SetColourRole).value<QColor>(), ratio);
        } else if (index.column() == ImageTableModel::Path) {
            const QRect box(0, 0, 22, 22);
            mark = QPixmap(box.size() * ratio);
            mark.setDevicePixelRatio(ratio);
            mark.fill(Qt::transparent);
            QPainter painter(&mark);
            drawFitted(painter, box, index.data(ImageTableModel::ThumbnailRole).value<QImage>());
        } else {
            return;
        }
        option->features |= QStyleOptionViewItem::HasDecoration;
        option->icon.addPixmap(mark);
        option->icon.addPixmap(mark, QIcon::Selected);
        option->decorationSize = mark.deviceIndependentSize().toSize();
    }
};

} // namespace

ImageTable::ImageTable(ImageTableModel* images) {
    setModel(images);
    setItemDelegate(new MarkedCell(this));
    horizontalHeader()->setSectionsClickable(true);
    horizontalHeader()->setSortIndicatorShown(true);

    // Measuring the contents would read every row.
    constexpr std::array<int, ImageTableModel::columns> digitsWide{20, 14, 11, 11, 12, 11, 13, 10, 12, 12};
    for (int column = 0; column < ImageTableModel::columns; ++column) {
        setColumnWidth(column, digitsWide.at(column) * fontMetrics().horizontalAdvance('0'));
    }
}

} // namespace oodscope
