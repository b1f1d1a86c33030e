#include "ui/common/cell_model.h"

#include "ui/common/wording.h"

namespace oodscope {

CellModel::CellModel(QStringList headings, int textColumns, QObject* parent)
    : StreamingModel(parent), headings_(std::move(headings)), textColumns_(textColumns) {}

void CellModel::setRows(std::size_t count, RowMaker makeRow) {
    swapRows(static_cast<int>(count), [&] { makeRow_ = std::move(makeRow); });
}

int CellModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(headings_.size());
}

QVariant CellModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    if (role == Qt::DisplayRole || role == Qt::ToolTipRole) {
        const QString text = makeRow_(index.row()).value(index.column());
        return role == Qt::ToolTipRole ? plainToolTip(text) : text;
    }
    return role == Qt::TextAlignmentRole ? alignmentOf(index.column()) : QVariant();
}

QVariant CellModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation == Qt::Horizontal && role == Qt::DisplayRole) {
        return headings_.value(section);
    }
    return role == Qt::TextAlignmentRole ? alignmentOf(section) : QVariant();
}

QVariant CellModel::alignmentOf(int column) const {
    return ((column < textColumns_ ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter).toInt();
}

} // namespace oodscope
