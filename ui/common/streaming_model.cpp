#include "ui/common/streaming_model.h"

namespace oodscope {

void StreamingModel::swapRows(int newCount, const std::function<void()>& adopt) {
    // In this order, every row that the views know of exists at every step.
    if (newCount < rowCount_) {
        beginRemoveRows({}, newCount, rowCount_ - 1);
        rowCount_ = newCount;
        endRemoveRows();
    }
    adopt();
    announceChange();
    if (newCount > rowCount_) {
        beginInsertRows({}, rowCount_, newCount - 1);
        rowCount_ = newCount;
        endInsertRows();
    }
}

void StreamingModel::announceChange() {
    if (rowCount() > 0) {
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
    }
}

} // namespace oodscope
