#include "ui/browser/image_table.h"

#include "ui/common/pictures.h"
#include "ui/common/widgets.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

#include <utility>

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
    setSelectionMode(ExtendedSelection);
    setItemDelegate(new MarkedCell(this));
    horizontalHeader()->setSectionsClickable(true);
    horizontalHeader()->setSortIndicatorShown(true);
    connect(images, &QAbstractItemModel::headerDataChanged, this, &ImageTable::fitColumns);
}

void ImageTable::resizeEvent(QResizeEvent* event) {
    LongTable::resizeEvent(event);
    fitColumns();
}

void ImageTable::fitColumns() {
    // Measuring the contents would read every row, so widths go by what each column usually holds.
    constexpr std::array<int, ImageTableModel::columns> digitsWide{18, 14, 14, 14, 12, 11, 10, 10, 9, 9};
    constexpr int textColumns = ImageTableModel::Predicted + 1;
    std::array<int, ImageTableModel::columns> widths{};
    int spare = viewport()->width();
    for (int column = 0; column < ImageTableModel::columns; ++column) {
        const int title =
            fontMetrics().horizontalAdvance(model()->headerData(column, Qt::Horizontal).toString());
        widths[column] = std::max(digitsWide[column] * fontMetrics().horizontalAdvance('0'), title + 12);
        spare -= widths[column];
    }
    for (int column = 0; column < textColumns; ++column) {
        // Paths are the longest, and take half.
        widths[column] += std::max(0, spare) / (column == ImageTableModel::Path ? 2 : 2 * (textColumns - 1));
    }
    // Unless something has changed, widths that the user set by hand stay.
    if (std::exchange(fitted_, widths) != widths) {
        for (int column = 0; column < ImageTableModel::columns; ++column) {
            setColumnWidth(column, widths[column]);
        }
    }
}

} // namespace oodscope
