#pragma once

#include "ui/common/streaming_model.h"

#include <QStringList>

namespace oodscope {

/// Rows of plain text, each made only when it is looked at.
class CellModel : public StreamingModel {
public:
    using RowMaker = std::function<QStringList(std::size_t row)>;

    /// The first `textColumns` are aligned left, and the rest, which hold numbers, right.
    CellModel(QStringList headings, int textColumns, QObject* parent);

    /// `makeRow` must own all that it reads.
    void setRows(std::size_t count, RowMaker makeRow);
    const QStringList& headings() const { return headings_; }
    const RowMaker& rowMaker() const { return makeRow_; }

    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QVariant alignmentOf(int column) const;

    QStringList headings_;
    int textColumns_;
    RowMaker makeRow_;
};

} // namespace oodscope
