#pragma once

#include <QAbstractTableModel>

#include <functional>

namespace oodscope {

/// A table whose contents are swapped whole while a run goes on. A reset would scroll its views to the top.
class StreamingModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    int rowCount(const QModelIndex& parent = {}) const final { return parent.isValid() ? 0 : rowCount_; }

protected:
    /// Calls `adopt`, and tells the views that rows came or went at the end and that the rest were rewritten.
    void swapRows(int newCount, const std::function<void()>& adopt);
    void announceChange();

private:
    int rowCount_ = 0;
};

} // namespace oodscope
