#include "ui/common/group_rows.h"

#include "ui/common/widgets.h"
#include "ui/common/wording.h"

#include <QApplication>
#include <QHeaderView>
#include <QTableView>

namespace oodscope {

int GroupRows::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(headings_.size());
}

QVariant GroupRows::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    switch (role) {
    case Qt::DisplayRole:
        return textAt(index);
    case Qt::ToolTipRole:
        return plainToolTip(toolTipAt(index));
    case Qt::DecorationRole:
        return index.column() == 0 ? QVariant(swatch(colourAt(index), qApp->devicePixelRatio())) : QVariant();
    case Qt::FontRole:
        return isStressed(index)
                   ? QVariant(QFont(qApp->font().family(), qApp->font().pointSize(), QFont::DemiBold))
                   : QVariant();
    case Qt::TextAlignmentRole:
        return headerData(index.column(), Qt::Horizontal, role);
    default:
        return {};
    }
}

QVariant GroupRows::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) {
        return {};
    }
    switch (role) {
    case Qt::DisplayRole:
        return headingOf(section).title;
    case Qt::ToolTipRole:
        return plainToolTip(headingOf(section).explanation);
    case Qt::TextAlignmentRole:
        return (Qt::AlignVCenter | headingOf(section).side).toInt();
    default:
        return {};
    }
}

void GroupRows::setHeadings(std::vector<Heading> headings) {
    headings_ = std::move(headings);
    emit headerDataChanged(Qt::Horizontal, 0, columnCount() - 1);
}

void makeRowsLinks(QTableView& table, const std::function<void(const QModelIndex&)>& open) {
    table.setSelectionMode(QTableView::NoSelection);
    table.viewport()->setCursor(Qt::PointingHandCursor);
    for (const auto signal : {&QTableView::clicked, &QTableView::activated}) {
        QObject::connect(&table, signal, &table, open);
    }
}

void fitColumns(QTableView& table, std::initializer_list<std::pair<int, const char*>> widest, int margin) {
    table.horizontalHeader()->setStretchLastSection(false);
    for (const auto& [column, text] : widest) {
        table.setColumnWidth(column, table.fontMetrics().horizontalAdvance(text) + margin);
    }
}

} // namespace oodscope
