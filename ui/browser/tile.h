#pragma once

#include <QRect>

class QModelIndex;
class QPainter;

namespace oodscope {

struct TileState {
    bool selected = false;
    bool focused = false;
};

QSize tileSize();

/// A row of an ImageTableModel: its picture, set, predicted class, score and verdict.
void paintTile(QPainter& painter, const QRect& tile, const QModelIndex& index, TileState state);

} // namespace oodscope
