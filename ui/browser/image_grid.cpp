#include "ui/browser/image_grid.h"

#include "ui/browser/tile.h"

#include <QPainter>
#include <QScrollBar>

#include <algorithm>

namespace oodscope {

ImageGrid::ImageGrid(QAbstractItemModel* images) : tile_(tileSize()) {
    setModel(images);
    setFrameShape(NoFrame);
    setSelectionMode(ExtendedSelection);
    setSelectionBehavior(SelectRows);
    setEditTriggers(NoEditTriggers);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    // A bar that came and went would change how many tiles fit, and so whether it is needed.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
}

int ImageGrid::tilesAcross() const {
    return std::max(1, viewport()->width() / tile_.width());
}

int ImageGrid::cellWidth() const {
    return std::max(1, viewport()->width() / tilesAcross());
}

int ImageGrid::verticalOffset() const {
    return verticalScrollBar()->value();
}

QRect ImageGrid::visualRect(const QModelIndex& index) const {
    if (!index.isValid()) {
        return {};
    }
    const int left = index.row() % tilesAcross() * cellWidth() + (cellWidth() - tile_.width()) / 2;
    return {QPoint(left, index.row() / tilesAcross() * tile_.height() - verticalOffset()), tile_};
}

QModelIndex ImageGrid::indexAt(const QPoint& point) const {
    const int across = point.x() / cellWidth();
    const int down = point.y() + verticalOffset();
    if (point.x() < 0 || down < 0 || across >= tilesAcross()) {
        return {};
    }
    return model()->index(down / tile_.height() * tilesAcross() + across, 0);
}

void ImageGrid::scrollTo(const QModelIndex& index, ScrollHint /*hint*/) {
    if (!index.isValid()) {
        return;
    }
    executeDelayedItemsLayout();
    const QRect tile = visualRect(index);
    const int below = std::max(0, tile.bottom() + 1 - viewport()->height());
    verticalScrollBar()->setValue(verticalOffset() + std::min(tile.top(), below));
}

void ImageGrid::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    const int first = verticalOffset() / tile_.height() * tilesAcross();
    const int end =
        std::min(model()->rowCount(),
                 ((verticalOffset() + viewport()->height()) / tile_.height() + 1) * tilesAcross());
    // Backwards, because the thumbnail asked for last is decoded first.
    for (int row = end - 1; row >= first; --row) {
        const QModelIndex index = model()->index(row, 0);
        paintTile(painter, visualRect(index), index,
                  {.selected = selectionModel()->isSelected(index),
                   .focused = hasFocus() && currentIndex().row() == row});
    }
}

void ImageGrid::updateGeometries() {
    const int lines = (model()->rowCount() + tilesAcross() - 1) / tilesAcross();
    verticalScrollBar()->setRange(0, std::max(0, lines * tile_.height() - viewport()->height()));
    verticalScrollBar()->setPageStep(viewport()->height());
    verticalScrollBar()->setSingleStep(tile_.height() / 4);
    QAbstractItemView::updateGeometries();
}

QModelIndex ImageGrid::moveCursor(CursorAction action, Qt::KeyboardModifiers /*modifiers*/) {
    const int count = model()->rowCount();
    if (count == 0 || !currentIndex().isValid()) {
        return model()->index(0, 0);
    }
    const int page = std::max(1, viewport()->height() / tile_.height()) * tilesAcross();
    const auto step = [&] {
        switch (action) {
        case MoveLeft:
        case MovePrevious:
            return -1;
        case MoveRight:
        case MoveNext:
            return 1;
        case MoveUp:
            return -tilesAcross();
        case MoveDown:
            return tilesAcross();
        case MovePageUp:
            return -page;
        case MovePageDown:
            return page;
        case MoveHome:
            return -count;
        case MoveEnd:
            return count;
        }
        return 0;
    };
    return model()->index(std::clamp(currentIndex().row() + step(), 0, count - 1), 0);
}

void ImageGrid::setSelection(const QRect& rect, QItemSelectionModel::SelectionFlags command) {
    const auto rowAt = [this](QPoint point) {
        const int across = std::clamp(point.x() / cellWidth(), 0, tilesAcross() - 1);
        return std::max(0, point.y() + verticalOffset()) / tile_.height() * tilesAcross() + across;
    };
    // As in text, a range runs along the lines.
    const auto [first, last] = std::minmax({rowAt(rect.topLeft()), rowAt(rect.bottomRight())});
    selectionModel()->select(
        QItemSelection(model()->index(first, 0), model()->index(std::min(last, model()->rowCount() - 1), 0)),
        command);
}

QRegion ImageGrid::visualRegionForSelection(const QItemSelection& /*selection*/) const {
    return viewport()->rect();
}

void ImageGrid::rowsInserted(const QModelIndex& parent, int first, int last) {
    scheduleDelayedItemsLayout();
    QAbstractItemView::rowsInserted(parent, first, last);
}

void ImageGrid::rowsAboutToBeRemoved(const QModelIndex& parent, int first, int last) {
    scheduleDelayedItemsLayout();
    QAbstractItemView::rowsAboutToBeRemoved(parent, first, last);
}

void ImageGrid::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    // Qt gives a view of our own no accessible cells, so the view itself speaks for the current one.
    setAccessibleDescription(current.data(Qt::AccessibleDescriptionRole).toString());
    QAbstractItemView::currentChanged(current, previous);
}

} // namespace oodscope
