#include "ui/common/text_table.h"

#include "ui/common/widgets.h"
#include "ui/common/wording.h"

#include <QGridLayout>

namespace oodscope {

TextTable::TextTable(Kind kind) : kind_(kind), grid_(new QGridLayout(this)) {
    grid_->setContentsMargins({});
    grid_->setHorizontalSpacing(10);
    grid_->setVerticalSpacing(3);
    grid_->setColumnStretch(kind == Kind::Facts ? 1 : 0, 1);
}

void TextTable::setRows(std::vector<Row> rows) {
    rows_ = std::move(rows);
    const int rowCount = static_cast<int>(rows_.size());
    for (int row = 0; row < rowCount; ++row) {
        const Row& content = rows_[row];
        for (int column = 0; column < content.cells.size(); ++column) {
            QLabel* cell = cellAt(row, column);
            const bool quiet = kind_ == Kind::Facts ? column == 0 : row == 0;
            setLook(cell, quiet ? Look::Muted : content.stressed ? Look::Heading : Look::Plain);
            cell->setText(content.cells[column]);
            cell->setToolTip(plainToolTip(content.explanation));
        }
    }
    for (int row = 0; row < grid_->rowCount(); ++row) {
        for (int column = 0; column < grid_->columnCount(); ++column) {
            if (QLayoutItem* item = grid_->itemAtPosition(row, column)) {
                item->widget()->setVisible(row < rowCount && column < rows_[row].cells.size());
            }
        }
    }
}

QLabel* TextTable::cellAt(int row, int column) {
    if (QLayoutItem* item = grid_->itemAtPosition(row, column)) {
        return static_cast<QLabel*>(item->widget());
    }
    QLabel* cell = grid_->columnStretch(column) > 0 ? new ElidedLabel : makeLabel();
    cell->setAlignment(Qt::AlignVCenter | (column == 0 ? Qt::AlignLeft : Qt::AlignRight));
    grid_->addWidget(cell, row, column);
    return cell;
}

} // namespace oodscope
