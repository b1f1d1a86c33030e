#include "ui/common/streaming_model.h"

namespace oodscope {

void StreamingModel::swapRows(int newCount, const std::function<void()>& adopt) {
    const int oldCount = rowCount();
    if (newCount > oldCount) {
        beginInsertRows({}, oldCount, newCount - 1);
        adopt();
        endInsertRows();
    } else if (newCount < oldCount) {
        beginRemoveRows({}, newCount, oldCount - 1);
        adopt();
        endRemoveRows();
    } else {
        adopt();
    }
    announceChange();
}

void StreamingModel::announceChange() {
    if (rowCount() > 0) {
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
    }
}

} // namespace oodscope
